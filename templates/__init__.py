"""Every generated file, comment and page, as Jinja2."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

ROOT = Path(__file__).parent

environment = Environment(
    loader=FileSystemLoader(ROOT),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render(template: str, /, **context: object) -> str:
    """Render a template, named by its path in this package."""
    return environment.get_template(template).render(context)
