"""Settings, from `opferry.toml` in the working folder and from `OPFERRY_*` variables."""

import datetime
import difflib
import os
import re
import shlex
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from croniter import CroniterError, croniter
from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from bot.errors import BadInput
from handlers.intents import REPOSITORY
from runners.machine import Machine
from runners.process import COMMAND
from runners.protocol import MAX_OPS

FILE = Path("opferry.toml")
PREFIX = "OPFERRY_"
CREDENTIALS = ("app_id", "app_private_key_file", "machine_token")
SHELL_OPERATORS = frozenset({"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"})


def _matching(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"write it like {example}")
        return text

    return AfterValidator(check)


def _absolute(path: Path) -> Path:
    # Path.expanduser raises on an unknown user; this leaves the name for a later, clearer error.
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def _without_login(url: HttpUrl) -> HttpUrl:
    if url.username or url.password:
        raise ValueError("leave the user and password out of the address")
    return url


def _one_word(token: SecretStr) -> SecretStr:
    if not re.fullmatch("[!-~]+", token.get_secret_value()):
        raise ValueError("a token has no spaces, line breaks or accents")
    return token


def _items(value: object) -> object:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ",".join(value)
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _words(value: object) -> object:
    return shlex.split(value) if isinstance(value, str) else value


def _agent_words(value: object) -> object:
    if not isinstance(value, str):
        return value
    if value.startswith("["):
        raise ValueError("write it as a command line, or as a list without quotes around it")
    words = shlex.split(value.replace("\r\n", "\n").replace("\\\n", ""))
    if SHELL_OPERATORS.intersection(words):
        raise ValueError("no shell runs it, so put pipes and redirections in a script")
    return words


def _agent_command(words: tuple[str, ...]) -> tuple[str, ...]:
    if not words:
        return words
    program, *arguments = words
    if not (program := program.strip()) or "\0" in "".join(words):
        raise ValueError("it must start with a program, and hold no NUL")
    # The agent starts in a worktree, where a relative path would mean something else.
    return (str(_absolute(Path(program))) if "/" in program else program, *arguments)


def _paths(value: object) -> object:
    listed = re.split("[,\n]", value) if isinstance(value, str) else value
    if isinstance(listed, list) and all(isinstance(item, str) for item in listed):
        return [item.strip() for item in listed if item.strip()]
    return listed


def _existing(paths: tuple[Path, ...]) -> tuple[Path, ...]:
    for number, path in enumerate(paths, 1):
        # By number, since someone may have pasted the key itself.
        if not os.path.exists(path):  # noqa: PTH110
            raise ValueError(f"entry {number} does not exist")
    return paths


def _cron(text: str) -> str:
    text = " ".join(text.split())
    try:
        croniter(text, second_at_beginning=True).get_next(datetime.datetime)
    except CroniterError:
        raise ValueError("write a cron schedule that comes due, like 0 3 * * *") from None
    return text


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    trimmed = {k: v.strip() if isinstance(v, str) else v for k, v in values.items()}
    return {key: value for key, value in trimmed.items() if value != ""}


def _also_bare(name: str) -> Any:
    return Field(default=None, validation_alias=AliasChoices(f"{PREFIX}{name}".lower(), name))


Location = Annotated[Path, AfterValidator(_absolute)]
Address = Annotated[HttpUrl, AfterValidator(_without_login)]
Repository = Annotated[str, _matching(REPOSITORY.pattern, "owner/name")]
Branch = Annotated[str, _matching(r"\w[\w+-]*(?:[./]\w[\w+-]*)*", "develop or release/3.3")]
Seconds = Annotated[float, Field(ge=0, le=365 * 86400)]
_MACHINE = Machine.model_fields


class Settings(BaseSettings):
    """docs/settings.md describes each of these."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        populate_by_name=True,
        coerce_numbers_to_str=True,
        frozen=True,
    )

    data_dir: Location = Path(".opferry")
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower)] = (
        "info"
    )

    webhook_secret: SecretStr | None = None
    app_id: str | None = None
    app_private_key_file: Location | None = None
    machine_token: Annotated[SecretStr, AfterValidator(_one_word)] | None = None
    repositories: Annotated[tuple[Repository, ...], NoDecode, BeforeValidator(_items)] = ()
    github_api_url: Address = HttpUrl("https://api.github.com")
    github_url: Address = HttpUrl("https://github.com")
    write_interval_seconds: Seconds = 1

    paddle_repository: Repository = "PaddlePaddle/Paddle"
    paddle_base: Branch = "develop"
    pcat_repository: Repository = "PFCCLab/PaddleCppAPITest"
    pcat_base: Branch = "master"
    require_approval: bool = False
    approval_timeout_seconds: Seconds = 7 * 86400
    max_ops_per_pull: int = Field(default=8, ge=1, le=100)

    sweep_repository: Repository | None = None
    sweep_schedule: Annotated[str, Field(max_length=200), AfterValidator(_cron)] = "0 3 * * *"
    sweep_jobs: int = Field(default=0, ge=0, le=MAX_OPS)
    sweep_max_open_pulls: int = Field(default=5, ge=0, le=MAX_OPS)
    demand_file: Location | None = None
    ascend_root: Location | None = None

    triage_rules_file: Location | None = None

    runner_command: Annotated[
        tuple[str, ...], NoDecode, BeforeValidator(_words), Field(min_length=1)
    ] = COMMAND
    runner_slots: int = Field(default=1, ge=1, le=256)
    runner_timeout_seconds: Seconds = 3600
    cache_dir: Location | None = None
    recipes_dir: Location | None = None
    paddle_root: Location | None = _also_bare("paddle_root")
    pcat_root: Location | None = _also_bare("pcat_root")
    pytorch_root: Location | None = _also_bare("pytorch_root")
    torch_dir: Location | None = _also_bare("torch_dir")

    agent_command: Annotated[
        tuple[str, ...], NoDecode, BeforeValidator(_agent_words), AfterValidator(_agent_command)
    ] = ()
    agent_rounds: int = Field(default=_MACHINE["agent_rounds"].default, ge=1, le=100)
    agent_minutes: float = Field(default=_MACHINE["agent_minutes"].default, gt=0, le=24 * 60)
    agent_files: Annotated[
        tuple[Location, ...], NoDecode, BeforeValidator(_paths), AfterValidator(_existing)
    ] = ()
    agent_network: bool = _MACHINE["agent_network"].default

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as arguments. Blanks go first, so that they override nothing.
        layers = (_without_blanks(source()) for source in (env_settings, init_settings))
        return tuple(InitSettingsSource(settings_cls, layer) for layer in layers)

    @model_validator(mode="after")
    def _all_credentials_or_none(self) -> Self:
        missing = [name for name in CREDENTIALS if getattr(self, name) is None]
        if 0 < len(missing) < len(CREDENTIALS):
            raise ValueError(
                f"the credentials lack {' and '.join(missing)}; "
                f"set all of {', '.join(CREDENTIALS)}, or none for a dry run"
            )
        return self

    @model_validator(mode="after")
    def _no_secret_for_the_agent(self) -> Self:
        secrets = [self.app_private_key_file] if self.app_private_key_file else []
        if (self.machine_token or self.webhook_secret) and FILE.exists():
            secrets.append(FILE)
        for secret in secrets:
            if any(secret.resolve().is_relative_to(path.resolve()) for path in self.agent_files):
                raise ValueError(f"agent_files would let the agent read {secret.name}")
        return self

    @property
    def live(self) -> bool:
        """Whether the bot writes to GitHub. Otherwise it is a dry run."""
        return self.machine_token is not None

    @property
    def machine(self) -> Machine:
        return Machine(**self.model_dump(include=set(_MACHINE), exclude_none=True))

    def base(self, name: Literal["paddle_base", "pcat_base"]) -> str | None:
        """A dry run can start from whatever is checked out; a real pull request cannot."""
        return getattr(self, name) if self.live or name in self.model_fields_set else None

    def dry(self) -> Self:
        return self.model_copy(update=dict.fromkeys(CREDENTIALS))


def load_settings() -> Settings:
    for variable in os.environ:
        if variable.upper().startswith(PREFIX):
            _require_known(variable[len(PREFIX) :].lower(), f"the variable {variable}")
    try:
        return Settings(**_read_file())
    except ValidationError as error:
        # Pydantic's own text would quote the values, secrets among them.
        faults = (_fault(item["loc"], item["msg"]) for item in error.errors())
        raise BadInput("Bad settings: " + "; ".join(faults)) from None


def _read_file() -> dict[str, Any]:
    try:
        table = tomllib.loads(FILE.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise BadInput(f"{FILE} is not UTF-8; save it in that encoding") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise BadInput(f"Cannot read {FILE}: {error}") from None
    values: dict[str, Any] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_").removeprefix(PREFIX.lower())
        _require_known(name, f"{key!r} in {FILE}")
        if name in values:
            raise BadInput(f"{FILE} sets {name} twice")
        values[name] = value
    return values


def _require_known(name: str, what: str) -> None:
    if name not in Settings.model_fields:
        nearest = difflib.get_close_matches(name, Settings.model_fields, n=1)
        hint = f"did you mean {nearest[0]}?" if nearest else "docs/settings.md lists them."
        raise BadInput(f"There is no setting for {what}; {hint}")


def _fault(location: tuple[int | str, ...], message: str) -> str:
    message = message.removeprefix("Value error, ")
    return f"{location[0]}: {message}" if location else message
