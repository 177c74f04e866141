"""Removing clients, old requests or whole files from the store."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from clicksift.database import connect
from clicksift.errors import ClicksiftError
from clicksift.privacy import ALWAYS, Policy, clients_of, tidy_client
from clicksift.settings import read_settings, suggestion, write_settings
from clicksift.store import names
from clicksift.store.committing import changing
from clicksift.store.enforcing import enforce, policy_of, publish, remove
from clicksift.store.manifest import REQUESTS, Manifest, read_manifest, require_store
from clicksift.store.matching import WIDTH, n_alike
from clicksift.store.opening import LogFile
from clicksift.store.parts import drop_lines, scan
from clicksift.store.sources import write_checksums
from clicksift.store.summary import LoadReport
from clicksift.terminal import Progress, no_progress
from clicksift.workspace import Workspace

SLOT_US = 300_000_000


def forget(
    workspace: Workspace,
    *,
    clients: Sequence[str] = (),
    before: datetime | None = None,
    files: Sequence[str] = (),
    progress: Progress = no_progress,
) -> LoadReport:
    """Remove the clients' requests so far, all requests before a time (in UTC, if it has no zone), and files.

    The first two stay forgotten whatever is loaded later, while a file can be loaded again. The results
    are cleared too: `pipeline.analyse` builds them again.
    """
    if read_settings(workspace).spark_in_place:
        raise ClicksiftError(
            f"{workspace.root} reads its logs in place, and never changes them. "
            "Delete the requests there, or leave them out with `clicksift run --exclude-client` or --keep."
        )
    require_store(workspace)
    with changing(workspace):
        manifest, report = read_manifest(workspace), LoadReport()
        file_names = {file_id: source.name for file_id, source in manifest.sources.items()}
        policy = policy_of(workspace, manifest, read_settings(workspace))
        enforce(workspace, manifest, policy, report, progress)
        progress("Removing requests")
        now_us = max([time.time_ns() // 1000, *(last + 1 for _, last in manifest.spans().values())])
        mark_clients(workspace, manifest, policy, list(map(tidy_client, clients)), now_us)
        if before:
            since_1970 = before.replace(tzinfo=before.tzinfo or UTC) - datetime.fromtimestamp(0, UTC)
            before_us = min(now_us, since_1970 // timedelta(microseconds=1))
            manifest.forgotten_before_us = max(manifest.forgotten_before_us, before_us)
        for file_id in {source_named(manifest, file) for file in files}:
            report.removed += unload(workspace, manifest, file_id)
        policy = policy_of(workspace, manifest, policy.settings)
        report.removed += remove(workspace, manifest, policy, manifest.parts_of(REQUESTS))
        names.clean_names(workspace, manifest, policy)
        report.n_stored = sum(manifest.counts(REQUESTS).values())
        write_settings(workspace, policy.settings)
        publish(workspace, manifest, policy, file_names, report)
        return report


def mark_clients(workspace: Workspace, manifest: Manifest, policy: Policy, clients: list[str], now_us: int) -> None:
    """Other logs know a client by address: all that it sent under a name's lease, and a user's lookups."""
    leases, slots = names.read_leases(workspace, manifest), set[tuple[str, int]]()
    known = {who for lease in leases for who in (lease.name, lease.address)}
    for part in manifest.parts_of(REQUESTS) if clients else ():
        with connect(spills=False) as db:
            known |= clients_of(db, scan(workspace.store, [part.name]))
            slots.update(
                db.execute(
                    f"""select distinct address, unnest(range(epoch_us(ts) // {SLOT_US} - 1,
                        (epoch_ms(ts) + least(coalesce(duration_ms, 0), 86400000)) * 1000 // {SLOT_US} + 2))
                    from {scan(workspace.store, [part.name])} where address is not null and client in $1""",
                    [list(map(policy.stored, clients))],
                ).fetchall()
            )
    for address, slot in sorted(slots):
        periods = manifest.forgotten.setdefault(policy.echo_mark(address), [])
        if periods and periods[-1][1] == slot * SLOT_US:
            periods[-1][1] += SLOT_US
        else:
            periods.append([slot * SLOT_US, (slot + 1) * SLOT_US])
    for client in clients:
        # A typing error must not pass for a deletion.
        if policy.stored(client) not in known and policy.mark(client) not in manifest.forgotten:
            hint = "" if manifest.pseudonymize else suggestion(client, known)
            raise ClicksiftError(f"There is no client {client!r} in {workspace.root}.{hint} Nothing was removed.")
        manifest.forgotten[policy.mark(client)] = [[ALWAYS[0], now_us]]
        for lease in leases:
            if lease.name == policy.stored(client):
                period = [lease.from_us, min(lease.to_us, now_us)]
                manifest.forgotten.setdefault(policy.mark(lease.address), []).append(period)


def source_named(manifest: Manifest, file: str) -> str:
    """By id or by path."""
    full_name = LogFile(Path(file)).full_name
    found = [file_id for file_id, source in manifest.sources.items() if file == file_id or source.name == full_name]
    if len(found) != 1:
        problem = f"Several loaded files had the name {file}" if found else f"No loaded file is called {file}"
        raise ClicksiftError(f"{problem}. `clicksift status` lists their names and ids.")
    return found[0]


def unload(workspace: Workspace, manifest: Manifest, file_id: str) -> int:
    """Remove a source, but for leading lines that another shares. Returns the number of requests."""
    source, n_before = manifest.sources[file_id], manifest.counts(REQUESTS)[file_id]
    sums = {
        other_id: (workspace.store / other.checksums).read_bytes()
        for other_id, other in manifest.sources.items()
        if other.key == source.key
    }
    own = sums.pop(file_id)
    n_kept = max((n_alike(own, other) for other in sums.values()), default=0)
    drop_lines(workspace, manifest, file_id, after=n_kept)
    if n_kept > source.n_shared:
        source.n_lines, source.cut_length, source.seen, source.last_row = n_kept, 0, {}, ""
        source.checksums = write_checksums(workspace, own[: n_kept * WIDTH])
    else:
        del manifest.sources[file_id]
    manifest.must_purge = True
    return n_before - manifest.counts(REQUESTS)[file_id]
