"""The user's names for clients: who held an address, and when."""

import re
from dataclasses import astuple, dataclass, replace
from itertools import pairwise
from pathlib import Path

from clicksift.database import connect
from clicksift.errors import ClicksiftError
from clicksift.privacy import ALWAYS, Policy, make_table, tidy_client
from clicksift.store.manifest import Manifest
from clicksift.store.matching import digest
from clicksift.store.parts import scan, write_file
from clicksift.tables import parse_times, read_table
from clicksift.workspace import Workspace

REQUIRED = {"address": ("ip", "ip_address", "client"), "name": ("client_name", "hostname", "user", "device")}
OPTIONAL = {
    "group": ("client_group", "team", "department"),
    "valid_from": ("from", "since", "start"),
    "valid_to": ("to", "until", "valid_until", "end"),
}
COLUMNS = {
    "address": "varchar",
    "name": "varchar",
    "client_group": "varchar",
    "from_us": "bigint",
    "to_us": "bigint",
}


@dataclass(frozen=True)
class Lease:
    address: str
    name: str
    client_group: str | None
    from_us: int
    to_us: int


def read_leases(workspace: Workspace, manifest: Manifest) -> list[Lease]:
    if not manifest.client_names:
        return []
    with connect(spills=False) as db:
        return [Lease(*row) for row in db.execute(f"from {scan(workspace.store, [manifest.client_names])}").fetchall()]


def write_leases(workspace: Workspace, manifest: Manifest, leases: list[Lease]) -> None:
    with connect(spills=False) as db:
        make_table(db, "leases", COLUMNS, map(astuple, leases))
        manifest.client_names = write_file(db, workspace, "names", "leases") if leases else ""


def replace_names(workspace: Workspace, manifest: Manifest, policy: Policy, path: Path) -> None:
    stat = path.stat()
    seen = digest(ascii((path.resolve(), stat.st_size, stat.st_ctime_ns, policy.settings.timezone)).encode())
    if seen == manifest.client_names_digest:
        return
    leases = parse_leases(path, policy.settings.timezone)
    manifest.client_names_digest = seen
    if (leases := allowed(leases, policy)) != read_leases(workspace, manifest):
        write_leases(workspace, manifest, leases)
    bar_addresses(workspace, manifest, policy)


def clean_names(workspace: Workspace, manifest: Manifest, policy: Policy) -> None:
    leases = read_leases(workspace, manifest)
    if (kept := allowed(leases, policy)) != leases:
        write_leases(workspace, manifest, kept)
        manifest.must_purge = True


def allowed(leases: list[Lease], policy: Policy) -> list[Lease]:
    """An excluded client keeps its lease, by which its requests are recognised. A forgotten one does not."""

    def is_forgotten(lease: Lease) -> bool:
        periods = [x for who in (lease.name, lease.address) for x in policy.forgotten.get(policy.mark(who), [])]
        return lease.to_us <= policy.earliest_us or any(a < lease.to_us and lease.from_us < b for a, b in periods)

    return [
        replace(lease, address=policy.stored(lease.address), name=policy.stored(lease.name))
        for lease in leases
        if not is_forgotten(lease)
    ]


def bar_addresses(workspace: Workspace, manifest: Manifest, policy: Policy) -> None:
    """Excluding a name excludes the addresses that it held, while it held them."""
    excluded = {policy.pseudonym(tidy_client(client)) for client in policy.settings.exclude_clients}
    for lease in read_leases(workspace, manifest) if excluded else ():
        if policy.pseudonym(lease.name) in excluded:
            policy.barred.setdefault(policy.pseudonym(lease.address), []).append((lease.from_us, lease.to_us))


def parse_leases(path: Path, timezone: str) -> list[Lease]:
    import pandas as pd

    table = read_table(path, REQUIRED, OPTIONAL).reindex(columns=[*REQUIRED, *OPTIONAL], fill_value="")
    # Read together, so that either column can show the order of day and month.
    texts = pd.concat([table["valid_from"], table["valid_to"]])
    for line_number, text in texts.items():
        if re.fullmatch(r"\d{1,8}([.,]\d+)?", text):  # a spreadsheet's day number, or a bare year
            raise ClicksiftError(f"{path}, line {line_number}: write {text} as a date like 2024-01-31.")
    moments = [None if pd.isna(x) else int(x.value // 1000) for x in parse_times(texts, path, timezone)]
    leases = []
    for n, (line_number, row) in enumerate(table.iterrows()):
        since, until = moments[n], moments[len(table) + n]
        is_day = until is not None and not re.search(r":|^[\d.]{9,}$(?<!\.\d{4})", row["valid_to"])
        from_us = ALWAYS[0] if since is None else since
        to_us = ALWAYS[1] if until is None else until + is_day * 86_400_000_000
        if not row["address"] or not row["name"]:
            raise ClicksiftError(f"{path}, line {line_number}: both an address and a name are needed.")
        if to_us <= from_us:
            raise ClicksiftError(f"{path}, line {line_number}: it ends before it starts.")
        lease = Lease(tidy_client(row["address"]), row["name"], row["group"] or None, from_us, to_us)
        leases.append((lease, line_number, ALWAYS[1] if until is None else until))
    leases = sorted({x[0]: x for x in leases}.values(), key=lambda x: (x[0].address, x[0].from_us))
    ends = {}
    for (lease, line_number, until), (later, later_line, _) in pairwise(leases):
        if lease.address == later.address and later.from_us < lease.to_us:
            # A lease with no end, or one that ends on the day of the next, gives way to it.
            if later.from_us == lease.from_us or later.from_us < until < ALWAYS[1]:
                raise ClicksiftError(f"{path}: lines {line_number} and {later_line} name one address at the same time.")
            ends[lease] = later.from_us
    return [replace(lease, to_us=ends.get(lease, lease.to_us)) for lease, *_ in leases]
