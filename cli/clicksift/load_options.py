"""What a load can be told, and which of it the workspace remembers."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from clicksift.errors import ClicksiftError
from clicksift.settings import Settings, zone_name

UNITS = {"K": 1, "M": 2, "G": 3, "T": 4}


@dataclass(frozen=True)
class LoadOptions:
    """An empty value leaves the workspace's setting as it is. docs/logs.md explains each."""

    memory_limit: str | None = None
    format: str = ""
    timezone: str = ""
    year: int = 0
    date_order: str = ""
    columns: tuple[str, ...] = ()
    client_by: str = ""
    client_names: Path | None = None
    domain_only: bool = False
    pseudonymize: bool = False
    keep: str = ""
    exclude_clients: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()

    def checked(self) -> "LoadOptions":
        """Apart from creating them, since the privacy options must be kept even where another is mistyped."""
        if self.date_order not in ("", "dmy", "mdy"):
            raise ClicksiftError(f"The date order is dmy or mdy, not {self.date_order!r}.")
        if self.year and not 1970 <= self.year < 2200:
            raise ClicksiftError(f"The year is written in full, like 2024, not {self.year}.")
        if self.memory_limit:
            bytes_in(self.memory_limit)
        return replace(self, timezone=self.timezone and zone_name(self.timezone))

    def laid_over(self, settings: Settings) -> Settings:
        return replace(self.privacy_over(settings), client=self.client_by or settings.client)

    def privacy_over(self, settings: Settings) -> Settings:
        return replace(
            settings,
            domain_only=self.domain_only or settings.domain_only,
            pseudonymize=self.pseudonymize or settings.pseudonymize,
            keep=self.keep or settings.keep,
            exclude_clients=tuple(dict.fromkeys([*settings.exclude_clients, *self.exclude_clients])),
            exclude_domains=tuple(dict.fromkeys([*settings.exclude_domains, *self.exclude_domains])),
        )


def bytes_in(size: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT])(I?)B?", size.strip().upper())
    if not found or not float(found[1]):
        raise ClicksiftError(f"The memory limit is a size like 500MB or 2GB, not {size!r}.")
    return int(float(found[1]) * (1024 if found[3] else 1000) ** UNITS[found[2]])
