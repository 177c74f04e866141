"""The store's table of contents. The files it names never change, so replacing it is the one atomic step."""

import hashlib
import json
import secrets
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from clicksift.errors import ClicksiftError
from clicksift.formats.base import Detail, Reading
from clicksift.privacy import pseudonym, tidy_client
from clicksift.workspace import Workspace

VERSION = 1
MANIFEST = "manifest.json"
REQUESTS, REJECTS = "requests", "rejects"
COVERABLE = {Detail.LOOKUP, Detail.DOMAIN, Detail.QUIC, Detail.TLS}


@dataclass
class Source:
    """A log file, under whatever names and at whatever lengths it has been seen."""

    key: str
    """A digest of its lines up to the first record."""
    name: str
    reading: Reading
    cut_key_length: int = 0
    """The length of those lines, while the first record is still incomplete."""
    n_lines: int = 0
    n_shared: int = 0
    """Leading lines that belong to another source, which begins alike."""
    cut_length: int = 0
    """The length of the last line, if no line break has followed it yet."""
    checksums: str = ""
    """The file in the store that has two bytes for each line."""
    last_row: str = ""
    """A digest of a Parquet file's last row. Only its first rows have checksums."""
    is_zoneless: bool = False
    seen: dict[str, str] = field(default_factory=dict)
    """Digests of a path with its size and times, and of the options, which spare reading it again."""


@dataclass
class Part:
    name: str
    table: str
    files: dict[str, list[int]]
    """For each source in it: the number of rows, and the first and last time in microseconds."""
    details: list[int] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return sum(n_rows for n_rows, *_ in self.files.values())


@dataclass
class Manifest:
    version: int = VERSION
    key: str = field(default_factory=lambda: secrets.token_hex(32))
    domain_only: bool = False
    pseudonymize: bool = False
    excluded: list[str] = field(default_factory=list)
    """Marks of the exclusions that the stored rows obey."""
    forgotten: dict[str, list[list[int]]] = field(default_factory=dict)
    forgotten_before_us: int = 0
    must_purge: bool = False
    """Whether the results may still hold what the store no longer does."""
    sources: dict[str, Source] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    file_names: str = ""
    client_names: str = ""
    client_names_digest: str = ""

    @property
    def files(self) -> set[str]:
        """All that it names in the store."""
        names = {self.file_names, self.client_names, *(part.name for part in self.parts)}
        return (names | {source.checksums for source in self.sources.values()}) - {""}

    def parts_of(self, table: str) -> list[Part]:
        return [part for part in self.parts if part.table == table]

    def counts(self, table: str) -> Counter[str]:
        counts = Counter[str]()
        for part in self.parts_of(table):
            counts.update({file_id: n_rows for file_id, (n_rows, *_) in part.files.items()})
        return counts

    def spans(self) -> dict[str, tuple[int, int]]:
        """The first and last time of each source that has requests, in microseconds."""
        spans: dict[str, tuple[int, int]] = {}
        for part in self.parts_of(REQUESTS):
            for file_id, (_, first, last) in part.files.items():
                earliest, latest = spans.get(file_id, (first, last))
                spans[file_id] = min(first, earliest), max(last, latest)
        return spans


@dataclass(frozen=True)
class Snapshot:
    fingerprint: str
    request_files: list[Path]
    inputs: dict[str, list[Path]]


def has_store(workspace: Workspace) -> bool:
    """Whether a load has ever been completed."""
    return bool(read_manifest(workspace).file_names)


def require_store(workspace: Workspace) -> None:
    if not has_store(workspace):
        raise ClicksiftError(
            f"{workspace.root} holds no requests. Name a log, as in `clicksift run LOG`, or another workspace with -w."
        )


def read_manifest(workspace: Workspace) -> Manifest:
    if not (workspace.store / MANIFEST).exists():
        return Manifest()
    try:
        record = json.loads((workspace.store / MANIFEST).read_bytes())
        if record["version"] > VERSION:
            raise ClicksiftError(
                f"A newer clicksift wrote {workspace.root} (store format {record['version']}, "
                f"and this one reads {VERSION}). Upgrade clicksift."
            )
        sources = {
            file_id: Source(**x | {"reading": Reading(**x["reading"] | {"columns": tuple(x["reading"]["columns"])})})
            for file_id, x in record["sources"].items()
        }
        return Manifest(**record | {"sources": sources, "parts": [Part(**part) for part in record["parts"]]})
    except (ValueError, KeyError, TypeError):
        raise ClicksiftError(f"{workspace.store / MANIFEST} is damaged. Restore it from a backup.") from None


def has_requests_from(workspace: Workspace, path: Path) -> bool:
    manifest = read_manifest(workspace)
    return any(Path(manifest.sources[file_id].name).resolve() == path for file_id in manifest.counts(REQUESTS))


def snapshot(workspace: Workspace) -> Snapshot:
    """The files that the models read."""
    manifest = read_manifest(workspace)
    requests = manifest.parts_of(REQUESTS)
    details = {detail for part in requests for detail in part.details}
    covered = {detail for detail in details & COVERABLE if detail < max(details)}
    inputs = {
        "files": [manifest.file_names],
        "client_names": [manifest.client_names],
        "rejects": [part.name for part in manifest.parts_of(REJECTS)],
        # Without these two, the models skip their search for records of one event.
        "lookups": [part.name for part in requests if Detail.LOOKUP in part.details][:1],
        "overlaps": [part.name for part in requests if covered & set(part.details)][:1],
    }
    names = [part.name for part in requests]
    return Snapshot(
        hashlib.sha256(json.dumps([names, inputs]).encode()).hexdigest(),
        [workspace.store / name for name in names],
        {kind: [workspace.store / name for name in found] for kind, found in inputs.items() if any(found)},
    )


def stored_client(workspace: Workspace, client: str) -> str:
    """What the tables call a client: in a pseudonymized workspace, its pseudonym."""
    manifest = read_manifest(workspace)
    return pseudonym(bytes.fromhex(manifest.key), tidy_client(client)) if manifest.pseudonymize else client
