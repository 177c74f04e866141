"""Those of the models' macros that the loader needs too, as SQL for DuckDB. So each rule is written once."""

from functools import cache
from typing import Any

from clicksift.project import PROJECT

FILES = ("dialect", "expressions", "inputs", "secrets")
DISPATCHED = ("matches", "quoted", "replace_all")


@cache
def _macros() -> Any:
    import jinja2

    source = "".join((PROJECT / "macros" / f"{name}.sql").read_text(encoding="utf-8") for name in FILES)
    # Without dbt there is no dispatch, and DuckDB's spelling is the default.
    source += "".join(f"{{% set {name} = default__{name} %}}" for name in DISPATCHED)
    return jinja2.Environment(autoescape=False).from_string(source).module


@cache
def host_of(url: str) -> str:
    return str(_macros().host_of(url))


@cache
def without_secrets(url: str) -> str:
    return str(_macros().without_secrets(url))


@cache
def believable(column: str, value: str) -> str:
    return str(_macros().believable(column, value))
