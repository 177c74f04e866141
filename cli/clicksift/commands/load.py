"""`clicksift load`, `status`, `forget` and `repair`: the commands that look after the store."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from clicksift.commands.load_options import LogsArgument, MemoryLimitOption, with_load_options
from clicksift.commands.options import FormatOption, QuietOption, WorkspaceOption
from clicksift.errors import ClicksiftError
from clicksift.load_options import LoadOptions
from clicksift.output import Format, show_rows
from clicksift.terminal import progress, say
from clicksift.units import counted
from clicksift.workspace import DEFAULT_WORKSPACE, Workspace

if TYPE_CHECKING:
    from clicksift.store import LoadReport


@with_load_options
def load(
    logs: LogsArgument = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    quiet: QuietOption = False,
    *,
    loading: LoadOptions,
) -> None:
    """Add logs to the workspace without analysing them. Nothing is counted twice."""
    from clicksift import store

    space = Workspace(workspace)
    with progress(quiet=quiet) as step:
        report = store.load(space, logs or [], loading, step)
    if quiet:
        say_losses(report)
    else:
        say(store.describe(report))
    restore_results(space, report, loading.memory_limit, quiet=quiet)


def forget(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    client: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="All requests so far of this user, address or name. Repeatable."),
    ] = None,
    before: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="All requests before this date or time, in the workspace's zone."),
    ] = None,
    file: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH|ID", help="A loaded file, which can then be loaded anew. Repeatable."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first, as it does on a terminal.")] = False,
    memory_limit: MemoryLimitOption = None,
) -> None:
    """Delete requests for good: from the store, the results and the workspace's reports."""
    from clicksift import store, times
    from clicksift.settings import read_settings

    if not (client or before or file):
        raise ClicksiftError("Say what to forget, with --client, --before or --file.")
    if before and (client or file):
        raise ClicksiftError("--before removes every client's older requests, so it stands by itself.")
    space = Workspace(workspace)
    moment = times.read_time(before, read_settings(space).shown_timezone) if before else None
    asks = not yes and sys.stdin.isatty() and sys.stderr.isatty()

    def confirm(report: "LoadReport") -> None:
        n_held = counted(report.removed + report.n_stored, "request")
        final = " Loading the logs again will not bring them back." if client or before else ""
        if asks and not typer.confirm(f"Delete {report.removed:,} of {n_held}?{final}", err=True):
            raise ClicksiftError("Nothing was removed.")

    with progress(quiet=asks) as step:
        report = store.forget(
            space, clients=client or (), before=moment, files=file or (), progress=step, confirm=confirm
        )
    say(store.describe(report) if report.removed else f"No stored request matched.\n{store.describe(report)}")
    restore_results(space, report, memory_limit)


def repair(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Make a damaged store usable again, and say what is missing. It deletes no request."""
    from clicksift import store

    with progress() as step:
        step("Reading every file of the store")
        report = store.repair(Workspace(workspace))
    outcome = f"The store holds {counted(report.n_stored, 'record')}. `clicksift run` updates the results."
    say("\n".join([*report.notes, outcome]) if report.notes else "The store is sound. Nothing was changed.")


def say_losses(report: "LoadReport") -> None:
    from clicksift import store

    if losses := store.describe_losses(report):
        say(losses, stderr=True)


def restore_results(space: Workspace, report: "LoadReport", memory_limit: str | None, *, quiet: bool = False) -> None:
    """Results that had to go, since they held what the store no longer may, are built again."""
    if report.lost_results and report.n_stored:
        from clicksift import pipeline
        from clicksift.report import refresh_report

        with progress(quiet=quiet) as step:
            pipeline.analyse(space, memory_limit=memory_limit, progress=step)
            refresh_report(space, memory_limit, step)
        if not quiet:
            say("The results and the workspace's report were built again.")


def status(workspace: WorkspaceOption = DEFAULT_WORKSPACE, format: FormatOption = Format.table) -> None:
    """List the loaded files, with the fate of their lines, and the workspace's settings."""
    from clicksift.store.status import COLUMNS, describe_workspace, loaded_files

    space = Workspace(workspace)
    files, description = loaded_files(space), describe_workspace(space) if format is Format.table else ""
    minutes = dict.fromkeys(("first_ts", "last_ts"), lambda ts: f"{ts:%Y-%m-%d %H:%M}")
    show_rows(COLUMNS, files, format, minutes)
    if description:
        say(f"\n{description}")
