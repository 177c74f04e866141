"""The workspace's settings.toml, which both people and commands edit."""

import difflib
import re
import tomllib
import zoneinfo
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from clicksift.errors import ClicksiftError
from clicksift.files import replace_text
from clicksift.workspace import Workspace

CLIENT_RULES = ("user", "address", "forwarded", "address+agent")
ENGINES = ("duckdb", "spark")

TEMPLATE = """\
# The settings of this clicksift workspace. Edit them freely; the next run applies them.

[logs]
# The zone in which results are shown, and of times that are logged without one, such as "Europe/Paris".
# `--timezone` sets one for its logs' folders alone, under [timezones].
timezone = ""
# What a client is: "user" (the user name where one is logged, else the address), "address",
# "forwarded" (X-Forwarded-For) or "address+agent".
client = "user"
# The names that all tables here have for the columns, if not the usual ones, such as ["client=src_ip"].
columns = []

[privacy]
# Once true, these two convert what the workspace holds and cannot be turned off.
domain_only = false
pseudonymize = false
# Forget older requests on every run, such as "90d" or "12w". Empty keeps them all.
keep = ""

[exclude]
# Requests that are never stored. Adding an entry also deletes the stored ones.
# Clients are names, addresses or networks ("10.0.8.0/24"); a domain covers its subdomains.
clients = []
domains = []

[analysis]
# Variables of the models, such as: tau_s = 3
"""

# Where each field of Settings stands in the file.
PLACES = {
    "timezone": ("logs", "timezone"),
    "client": ("logs", "client"),
    "columns": ("logs", "columns"),
    "domain_only": ("privacy", "domain_only"),
    "pseudonymize": ("privacy", "pseudonymize"),
    "keep": ("privacy", "keep"),
    "exclude_clients": ("exclude", "clients"),
    "exclude_domains": ("exclude", "domains"),
    "engine": ("engine", "name"),
    "spark_address": ("engine", "spark_address"),
    "spark_schema": ("engine", "spark_schema"),
    "spark_in_place": ("engine", "spark_in_place"),
    "spark_copy_all": ("engine", "spark_copy_all"),
}
KINDS = {str: "text in quotes", bool: "true or false", tuple: 'a list of texts, like ["a", "b"]'}


@dataclass(frozen=True)
class Settings:
    timezone: str = ""
    """Of times logged without a zone. Empty where the user has not said."""
    timezones: dict[str, str] = field(default_factory=dict)
    """Those of single folders, by a pattern for their path."""
    client: str = "user"
    columns: tuple[str, ...] = ()
    domain_only: bool = False
    pseudonymize: bool = False
    keep: str = ""
    exclude_clients: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    engine: str = "duckdb"
    spark_address: str = ""
    spark_schema: str = ""
    spark_in_place: tuple[str, ...] = ()
    spark_copy_all: bool = False
    analysis: dict[str, float | int | str | bool] = field(default_factory=dict)
    """The user's values of dbt variables. Their defaults stand in dbt_project.yml."""

    def __post_init__(self) -> None:
        if self.timezone:
            object.__setattr__(self, "timezone", zone_name(self.timezone))
        object.__setattr__(self, "timezones", {folder: zone_name(zone) for folder, zone in self.timezones.items()})
        if self.client not in CLIENT_RULES:
            raise ClicksiftError(f"client must be one of {', '.join(CLIENT_RULES)}, not {self.client!r}.")
        if self.keep:
            days_in(self.keep)
        if self.engine not in ENGINES:
            raise ClicksiftError(f"The engine is {' or '.join(ENGINES)}, not {self.engine!r}.")
        if not re.fullmatch("([a-z][a-z0-9_]*)?", self.spark_schema):
            raise ClicksiftError(f"A Spark schema has lower-case letters, digits and _, unlike {self.spark_schema!r}.")

    @property
    def shown_timezone(self) -> str:
        """In which times are shown, and read where the user types them."""
        return self.timezone or next(iter(self.timezones.values()), "")

    @property
    def hides_anything(self) -> bool:
        return bool(self.domain_only or self.pseudonymize or self.keep or self.exclude_clients or self.exclude_domains)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about a mistyped word, if a known one is close."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def zone_name(name: str) -> str:
    """The time zone database's spelling of a zone."""
    try:
        return zoneinfo.ZoneInfo(name).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in zoneinfo.available_timezones()}
    if spelled := zones.get(name.strip().lower().replace(" ", "_")):
        return spelled
    hint = suggestion(name, zones.values()) or " Use a name like Europe/Paris or UTC."
    raise ClicksiftError(f"There is no time zone {name!r}.{hint}")


def days_in(period: str) -> int:
    found = re.fullmatch(r"([1-9]\d{0,3}) *(d|days?|w|weeks?)", period.strip().lower())
    if not found:
        raise ClicksiftError(f"keep must be a number of days or weeks, like 90d or 12w, not {period!r}.")
    return int(found[1]) * (7 if found[2].startswith("w") else 1)


def read_settings(workspace: Workspace) -> Settings:
    """The defaults, where the workspace has no settings yet."""
    if not workspace.settings_file.exists():
        return Settings()
    try:
        return _settings_from(tomllib.loads(workspace.settings_file.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, ClicksiftError) as error:
        raise ClicksiftError(f"{workspace.settings_file}: {error}") from None


def _settings_from(document: dict[str, Any]) -> Settings:
    fields = {place: name for name, place in PLACES.items()}
    sections = {section for section, _ in fields} | {"analysis", "timezones"}
    homes = {key: section for section, key in fields}
    values: dict[str, Any] = {"analysis": {}, "timezones": {}}
    for section, entries in document.items():
        if not isinstance(entries, dict):
            raise ClicksiftError(f"{section} must stand under [{homes.get(section, 'analysis')}].")
        if section not in sections:
            raise ClicksiftError(f"there is no section [{section}].{suggestion(section, sections)}")
        for key, value in entries.items():
            if section == "timezones":
                values[section][key] = _checked(key, value, str)
            elif name := fields.get((section, key)):
                values[name] = _checked(key, value, type(getattr(Settings, name)))
            elif key in homes:
                raise ClicksiftError(f"{key} must stand under [{homes[key]}], not [{section}].")
            elif section != "analysis":
                raise ClicksiftError(f"[{section}] has no setting {key}.{suggestion(key, homes)}")
            elif isinstance(value, float | int | str):
                values["analysis"][key] = value
            else:
                raise ClicksiftError(f"{key} must be a number, text, true or false.")
    return Settings(**values)


def _checked(key: str, value: object, kind: type) -> object:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = tuple(value)
    if not isinstance(value, kind):
        raise ClicksiftError(f"{key} must be {KINDS[kind]}.")
    return value


def write_settings(workspace: Workspace, settings: Settings) -> None:
    """Change only the values that differ, so that the user's comments and layout stay."""
    exists = workspace.settings_file.exists()
    before = read_settings(workspace)
    if exists and before == settings:
        return
    import tomlkit

    document = tomlkit.parse(workspace.settings_file.read_text(encoding="utf-8-sig") if exists else TEMPLATE)
    for name, (section, key) in PLACES.items():
        if (value := getattr(settings, name)) != getattr(before, name):
            document.setdefault(section, {})[key] = list(value) if isinstance(value, tuple) else value
    for section in ("analysis", "timezones"):
        old, new = getattr(before, section), getattr(settings, section)
        for key in old.keys() - new.keys():
            document.setdefault(section, {}).pop(key)
        for key, value in new.items():
            if old.get(key) != value:
                document.setdefault(section, {})[key] = value
    with workspace.writing():
        replace_text(workspace.settings_file, tomlkit.dumps(document), workspace.scratch)
