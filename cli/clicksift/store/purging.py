"""Clearing all that was derived from the store, after requests were removed from it or disguised."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from clicksift import results
from clicksift.database import connect, exact_path, identifier, literal
from clicksift.errors import ClicksiftError
from clicksift.files import put_in_place
from clicksift.ownership import own_reports, spark_folders, withdraw
from clicksift.privacy import Policy
from clicksift.store.committing import commit
from clicksift.store.manifest import read_manifest
from clicksift.store.summary import first_few
from clicksift.workspace import Workspace


def purge(workspace: Workspace, policy: Policy) -> list[str]:
    """Clean all but the results. Returns notes on what was deleted, and on the user's own, which was left."""
    reports = own_reports(workspace)
    for path in reports:
        withdraw(workspace, path)
    for path in (workspace.dbt_log, workspace.dbt_log.with_suffix(".log.1"), workspace.spark_log):
        path.unlink(missing_ok=True)
    for folder in spark_folders(workspace):
        shutil.rmtree(folder)
    for path in workspace.input_files:
        clean_input(workspace, policy, path)
    results.drop_unused_copies(workspace)
    tables, others = users_tables(workspace), users_files(workspace)
    clusters = workspace.clusters.read_text().splitlines() if workspace.clusters.exists() else []
    notes = {
        "Deleted these reports, which held the old data": [path.name for path in reports],
        f"Not cleaned, since they are your own: these tables in {workspace.database}": tables,
        f"Not cleaned, since they are your own: these files in {workspace.root}": others,
        "Not cleaned until an analysis there has replaced them: Spark's tables in the schemas": clusters,
    }
    return [f"{what}: {', '.join(first_few(found, 50))}." for what, found in notes.items() if found]


def users_files(workspace: Workspace) -> list[str]:
    """What else lies in the workspace, and in those of its folders where the user may leave a copy."""
    shared = {workspace.inputs, workspace.reports, workspace.spark}
    ours = {workspace.store, workspace.private, workspace.settings_file, workspace.clusters, *workspace.input_files}
    ours |= {Path(f"{workspace.database}{suffix}") for suffix in ("", ".wal", ".tmp")}
    ours |= {workspace.demo} if workspace.is_demo else set()
    found = {path for folder in (workspace.root, *shared) for path in folder.glob("*")}
    return sorted(str(path.relative_to(workspace.root)) for path in found - shared - ours)


def users_tables(workspace: Workspace) -> list[str]:
    if not workspace.database.exists():
        return []
    with results.previous_results(workspace) as previous, connect(previous, read_only=True) as db:
        theirs = results.users_relations(db)
    return [".".join(relation).removeprefix("main.") for relation, kind in theirs.items() if kind == "table"]


@contextmanager
def replacing_results(workspace: Workspace) -> Iterator[None]:
    """Around the analysis after `will_analyse`: results that hold removed data go, even if it fails."""
    if not read_manifest(workspace).must_purge:
        yield
        return
    try:
        yield
    except BaseException as error:
        clear_results(workspace)
        if isinstance(error, ClicksiftError):
            cause = str(error).replace("The previous results are unchanged.", "").strip()
            raise ClicksiftError(f"{cause}\nThe previous results held removed data, and were cleared.") from None
        raise
    commit(workspace, replace(read_manifest(workspace), must_purge=False))


def clear_results(workspace: Workspace) -> None:
    """Leave only what the user made. It moves to a new file, since deleted rows linger in an old one."""
    if not workspace.database.exists():
        return
    emptied = workspace.scratch / "emptied.duckdb"
    with results.previous_results(workspace) as previous:
        with connect(previous, read_only=True) as db:
            theirs = results.users_relations(db)
            macros = db.execute("from duckdb_functions() where not internal limit 1").fetchall()
        if theirs or macros:
            connect(emptied).close()
            results.carry_over(previous, emptied)
    if theirs or macros:
        results.swap_in(workspace, emptied)
    else:
        Path(f"{workspace.database}.wal").unlink(missing_ok=True)
        withdraw(workspace, workspace.database)
    for spilled in workspace.root.glob(f"{workspace.database.name}.tmp/duckdb_temp_*"):
        spilled.unlink()


def clean_input(workspace: Workspace, policy: Policy, path: Path) -> None:
    """Labels and models name domains. One that also names clients or URLs is treated like requests."""
    source = f"read_parquet({literal(exact_path(path))}, hive_partitioning = false)"
    with connect(spills=False) as db:
        columns = [row[0] for row in db.execute(f"describe from {source}").fetchall()]
        if not {"client", "url", "referrer", "domain"} & set(columns):
            return
        absent = [
            f"null::varchar as {x}" for x in ("client", "address", "domain", "url", "referrer") if x not in columns
        ]
        absent += [] if "detail" in columns else ["null::tinyint as detail"]
        absent += [] if "ts" in columns else [f"make_timestamp({policy.earliest_us}) as ts"]
        rows = policy.disguised(db, policy.allowed(db, f"(select {', '.join(['*', *absent])} from {source})"))
        draft = workspace.scratch / path.name
        db.execute(f"copy (select {', '.join(map(identifier, columns))} from {rows}) to {literal(draft.absolute())}")
    put_in_place(draft, path)
