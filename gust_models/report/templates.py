"""Pages that stand alone, from the templates beside this module."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gust_models import __version__


def render(template: str, **values: Any) -> str:
    """Every value is escaped."""
    environment = Environment(
        loader=PackageLoader("gust_models.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["commas"] = "{:,}".format
    return environment.get_template(template).render(version=__version__, **values)
