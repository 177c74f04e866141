"""Making what is stored obey the settings, and committing a change."""

import time
from collections.abc import Iterable
from dataclasses import replace

from clicksift.database import Connection, connect
from clicksift.errors import ClicksiftError
from clicksift.formats.columns import chosen_columns
from clicksift.privacy import ALWAYS, Policy, as_network, make_table, pseudonym, tidy_client, tidy_domain
from clicksift.settings import Settings, days_in
from clicksift.store import names
from clicksift.store.committing import commit
from clicksift.store.manifest import REQUESTS, Manifest, Part
from clicksift.store.parts import rewrite, write_file
from clicksift.store.purging import clear_results, purge
from clicksift.store.summary import LoadReport
from clicksift.terminal import Progress, no_progress
from clicksift.workspace import Workspace

MAX_SEARCHED_NETWORK = 2**16


def policy_of(workspace: Workspace, manifest: Manifest, settings: Settings) -> Policy:
    """The settings, but never less private than the store already is."""
    key = bytes.fromhex(manifest.key)
    chosen_columns(settings.columns)
    if blank := [domain for domain in settings.exclude_domains if not tidy_domain(domain)]:
        raise ClicksiftError(f"{blank[0]!r} is not a domain to exclude.")
    settings = replace(
        settings,
        domain_only=settings.domain_only or manifest.domain_only,
        pseudonymize=settings.pseudonymize or manifest.pseudonymize,
    )
    networks = [client for client in settings.exclude_clients if as_network(client)]
    if settings.pseudonymize:
        hidden = (x if x in networks else pseudonym(key, tidy_client(x)) for x in settings.exclude_clients)
        settings = replace(settings, exclude_clients=tuple(dict.fromkeys(hidden)))
    kept_since_us = time.time_ns() // 1000 - days_in(settings.keep) * 86_400_000_000 if settings.keep else 0
    policy = Policy(settings, key, manifest.forgotten, max(manifest.forgotten_before_us, kept_since_us))
    names.bar_addresses(workspace, manifest, policy)
    return policy


def enforce(
    workspace: Workspace,
    manifest: Manifest,
    policy: Policy,
    report: LoadReport,
    progress: Progress = no_progress,
) -> None:
    """Rewrite the parts that the policy no longer allows as they are. Costs nothing when it is unchanged."""
    settings = policy.settings
    exclusions = [*settings.exclude_clients, *(f"domain {x}" for x in settings.exclude_domains)]
    exclusions += [manifest.client_names_digest] if settings.exclude_clients else []
    new_exclusions = [text for text in exclusions if policy.mark(text) not in manifest.excluded]
    converts = (settings.domain_only, settings.pseudonymize) != (manifest.domain_only, manifest.pseudonymize)
    changes_rows = converts or any(text.startswith("domain ") for text in new_exclusions)
    parts = manifest.parts_of(REQUESTS)
    if manifest.pseudonymize:
        report.notes += bar_networks(policy, new_exclusions)
    if not converts and not new_exclusions:
        parts = [x for x in parts if min(first for _, first, _ in x.files.values()) < policy.earliest_us]
    if parts:
        progress("Applying the privacy settings to the stored requests")
        report.removed += remove(workspace, manifest, policy, parts, changes_rows=changes_rows)
    if parts or converts or new_exclusions:
        names.clean_names(workspace, manifest, policy)
    if converts and parts:
        report.notes.append("The stored requests were converted to the new privacy settings.")
    for source in manifest.sources.values() if converts else ():
        source.name = policy.file_name(source.name)
    manifest.domain_only, manifest.pseudonymize = settings.domain_only, settings.pseudonymize
    manifest.excluded = list(map(policy.mark, exclusions))


def bar_networks(policy: Policy, exclusions: Iterable[str]) -> list[str]:
    """A pseudonym does not tell its network, so each of a network's addresses is tried."""
    notes = []
    for network in [network for text in exclusions if (network := as_network(text))]:
        if network.num_addresses > MAX_SEARCHED_NETWORK:
            notes.append(f"{network} is too large to find among the stored pseudonyms. Only new logs obey it.")
        else:
            policy.barred |= {policy.pseudonym(str(address)): [ALWAYS] for address in network}
    return notes


def remove(
    workspace: Workspace, manifest: Manifest, policy: Policy, parts: list[Part], *, changes_rows: bool = False
) -> int:
    """Take from the parts what the policy bars. Returns the number of requests."""
    n_before = sum(manifest.counts(REQUESTS).values())

    def change(db: Connection, part: str) -> str | None:
        allowed = policy.allowed(db, part)
        if changes_rows:
            return policy.disguised(db, allowed, has_urls=not manifest.domain_only)
        n_rows, n_allowed = (db.execute(f"select count(*) from {rows}").fetchall() for rows in (part, allowed))
        return allowed if n_allowed != n_rows else None

    rewrite(workspace, manifest, parts, change)
    n_removed = n_before - sum(manifest.counts(REQUESTS).values())
    manifest.must_purge |= changes_rows or n_removed > 0
    return n_removed


def publish(
    workspace: Workspace,
    manifest: Manifest,
    policy: Policy,
    old_names: dict[str, str],
    report: LoadReport,
    *,
    will_analyse: bool = False,
) -> None:
    """Commit, and then clear from the rest of the workspace whatever the store has lost."""
    file_names = {file_id: source.name for file_id, source in manifest.sources.items()}
    if file_names != old_names:
        with connect(spills=False) as db:
            make_table(db, "files", {"file_id": "varchar", "file": "varchar"}, file_names.items())
            manifest.file_names = write_file(db, workspace, "files", "files")
    commit(workspace, manifest)
    if manifest.must_purge:
        report.notes += purge(workspace, policy)
    if manifest.must_purge and not will_analyse:
        report.lost_results = workspace.database.exists()
        clear_results(workspace)
        manifest.must_purge = False
        commit(workspace, manifest)
