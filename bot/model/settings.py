"""Settings come from `opferry.toml` in the working folder and from `OPFERRY_*` variables."""

import difflib
import os
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    AliasChoices,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from bot.model.errors import BadInput
from bot.model.files import read_toml
from bot.model.setting_types import (
    Address,
    AgentCommand,
    Branch,
    Capabilities,
    CommandLine,
    Cron,
    DatabaseUrl,
    ExistingPaths,
    Location,
    Logins,
    LogLevel,
    Names,
    Repositories,
    Repository,
    RerunWay,
    RerunWays,
    Seconds,
    Token,
    Words,
)
from runners.host.machine import Machine
from runners.host.process import COMMAND
from runners.protocol import MAX_OPS

FILE = Path("opferry.toml")
MAX_BYTES = 2**20
PREFIX = "OPFERRY_"
CREDENTIALS = ("app_id", "app_private_key_file", "machine_token")


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    trimmed = {k: v.strip() if isinstance(v, str) else v for k, v in values.items()}
    return {key: value for key, value in trimmed.items() if value != ""}


def _also_bare(name: str) -> Any:
    return Field(default=None, validation_alias=AliasChoices(f"{PREFIX}{name}".lower(), name))


_MACHINE = Machine.model_fields


class Settings(BaseSettings):
    """docs/reference/settings.md describes each of these."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        populate_by_name=True,
        coerce_numbers_to_str=True,
        frozen=True,
    )

    data_dir: Location = Path(".opferry")
    database_url: DatabaseUrl | None = None
    failover_seconds: Seconds = Field(default=30, ge=2)
    upkeep_schedule: Cron = "*/5 * * * *"
    keep_days: int = Field(default=_MACHINE["keep_days"].default, ge=4, le=36500)
    status_token: Token | None = None
    log_level: LogLevel = "info"

    webhook_secret: SecretStr | None = None
    app_id: str | None = None
    app_private_key_file: Location | None = None
    machine_token: Token | None = None
    repositories: Repositories = ()
    github_api_url: Address = HttpUrl("https://api.github.com")
    github_url: Address = HttpUrl("https://github.com")
    write_interval_seconds: Seconds = 1

    paddle_repository: Repository = "PaddlePaddle/Paddle"
    paddle_base: Branch = "develop"
    pcat_repository: Repository = "PFCCLab/PaddleCppAPITest"
    pcat_base: Branch = "master"
    require_approval: bool = False
    approval_timeout_seconds: Seconds = 7 * 86400
    max_open_pulls: int = Field(default=5, ge=1, le=10_000)
    max_ops_per_pull: int = Field(default=8, ge=1, le=100)

    port_repository: Repository | None = None
    port_base: Branch = "main"
    cann_version: str | None = Field(default=None, pattern=r"^\d+\.\d+[\w.]*$")
    docs_on_pulls: bool = True
    docs_root: Location = Path()

    sweep_repository: Repository | None = None
    sweep_schedule: Cron = "0 3 * * *"
    sweep_jobs: int = Field(default=0, ge=0, le=MAX_OPS)
    sweep_ports: int = Field(default=0, ge=0, le=MAX_OPS)
    sweep_max_open_pulls: int = Field(default=5, ge=0, le=MAX_OPS)
    demand_file: Location | None = None
    ascend_root: Location | None = None

    watch_schedule: Cron = "* * * * *"
    rerun: RerunWays = {}
    confirm_seconds: Seconds = 600
    quiet_seconds: Seconds = 900
    fix_rounds: int = Field(default=3, ge=0, le=100)
    correction_days: float = Field(default=30, gt=0, le=365)
    nightly_hours: float = Field(default=36, ge=0, le=24 * 365)
    maintainers: Logins = ()
    gate_checks: Names = (
        "Check approval",
        "Check coverage approval",
        "Check PR Template",
        "Require review-bot approval",
        "license/cla",
    )
    triage_rules_file: Location | None = None

    runner_command: CommandLine = COMMAND
    runner_slots: int = Field(default=1, ge=0, le=256)
    runner_timeout_seconds: Seconds = 3600
    full_timeout_seconds: Seconds = 12 * 3600
    runner_needs: Capabilities = ()
    runner_wait_seconds: Seconds = 7 * 86400
    lease_seconds: Seconds = Field(default=300, ge=1)
    runner_token: Token | None = None
    verify_on_gpu: bool = _MACHINE["verify_on_gpu"].default
    verify_with_nvcc: bool = _MACHINE["verify_with_nvcc"].default
    time_ops: bool = _MACHINE["time_ops"].default
    full_depth: bool = _MACHINE["full_depth"].default
    paddle_cmake_args: Words = _MACHINE["paddle_cmake_args"].default
    build_jobs: int | None = Field(default=None, ge=1, le=4096)
    libtorch_url: Address = HttpUrl("https://download.pytorch.org/libtorch")
    paddle_nightly_index: Address | None = None
    cache_dir: Location | None = None
    cache_max_gib: float = Field(default=_MACHINE["cache_max_gib"].default, ge=0, le=2**20)
    recipes_dir: Location | None = None
    paddle_root: Location | None = _also_bare("paddle_root")
    pcat_root: Location | None = _also_bare("pcat_root")
    pytorch_root: Location | None = _also_bare("pytorch_root")
    torch_dir: Location | None = _also_bare("torch_dir")

    agent_command: AgentCommand = ()
    agent_rounds: int = Field(default=_MACHINE["agent_rounds"].default, ge=1, le=100)
    agent_minutes: float = Field(default=_MACHINE["agent_minutes"].default, gt=0, le=24 * 60)
    agent_files: ExistingPaths = ()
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
        secrets += [self.status_token_file] * self.live
        held = self.machine_token, self.webhook_secret, self.runner_token, self.database_url
        if any((*held, self.status_token)) and FILE.exists():
            secrets.append(FILE)
        for secret in secrets:
            if any(secret.resolve().is_relative_to(path.resolve()) for path in self.agent_files):
                raise ValueError(f"agent_files would let the agent read {secret.name}")
        return self

    @property
    def live(self) -> bool:
        """Say whether the bot writes to GitHub. Otherwise it is a dry run."""
        return self.machine_token is not None

    @property
    def mode(self) -> str:
        """Return `live` or `dry-run`.

        Their data is kept apart, so no dry run's job reaches GitHub.
        """
        return "live" if self.live else "dry-run"

    @property
    def status_token_file(self) -> Path:
        """Return where a server with credentials shows the status token that it made."""
        return self.data_dir / "status-token"

    @property
    def machine(self) -> Machine:
        return Machine(**self.model_dump(include=set(_MACHINE), exclude_none=True))

    @property
    def upstreams(self) -> list[str]:
        """Return the repositories that get our pull requests, and may send us no webhooks."""
        return [*filter(None, (self.paddle_repository, self.pcat_repository, self.port_repository))]

    @property
    def polled(self) -> list[str]:
        names = (*self.repositories, *self.upstreams)
        return list({name.lower(): name for name in names}.values())

    def serves(self, repository: str) -> bool:
        return not self.repositories or repository.lower() in map(str.lower, self.repositories)

    def is_upstream(self, repository: str) -> bool:
        return repository.lower() in map(str.lower, self.upstreams)

    def rerun_in(self, repository: str) -> RerunWay:
        is_paddle = repository.lower() == self.paddle_repository.lower()
        return self.rerun.get(repository.lower(), "comment" if is_paddle else "ask")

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
        raise BadInput("Bad settings: " + "; ".join(dict.fromkeys(faults))) from None


def _read_file() -> dict[str, Any]:
    table = read_toml(FILE, MAX_BYTES) if FILE.exists() else {}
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
        hint = f"did you mean {nearest[0]}?" if nearest else "see docs/reference/settings.md."
        raise BadInput(f"There is no setting for {what}; {hint}")


def _fault(location: tuple[int | str, ...], message: str) -> str:
    message = message.removeprefix("Value error, ")
    return f"{location[0]}: {message}" if location else message
