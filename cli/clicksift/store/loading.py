"""A load from start to end: all of it is committed, or none."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from clicksift import formats
from clicksift.errors import ClicksiftError
from clicksift.formats.base import NoRequests, Unrecognised
from clicksift.formats.columns import chosen_columns
from clicksift.load_options import LoadOptions, bytes_in
from clicksift.settings import read_settings, write_settings
from clicksift.store import names, summary
from clicksift.store.committing import changing
from clicksift.store.enforcing import enforce, policy_of, publish
from clicksift.store.manifest import REJECTS, REQUESTS, has_store, read_manifest, require_store
from clicksift.store.matching import digest
from clicksift.store.opening import LogFile, find_logs
from clicksift.store.parts import Writer, compact
from clicksift.store.reading import Reader, wanted_reading
from clicksift.store.refusals import refusal, refuse_unreadable
from clicksift.store.sources import Sources, signature
from clicksift.store.summary import LoadReport
from clicksift.tables import plain_name
from clicksift.terminal import Progress, no_progress
from clicksift.workspace import Workspace


def load(
    workspace: Workspace,
    logs: Sequence[str | Path],
    options: LoadOptions | None = None,
    progress: Progress = no_progress,
    *,
    will_analyse: bool = False,
) -> LoadReport:
    """Add what is new in the logs to the store, and make all that it holds obey the settings.

    Results that hold what the store loses are cleared. With `will_analyse` they stay readable, and the
    caller analyses within `replacing_results`.
    """
    options = options or LoadOptions()
    chosen_columns(options.columns)
    if options.format:
        formats.named(options.format)
    if read_settings(workspace).spark_in_place:
        raise ClicksiftError(f"{workspace.root} reads its logs in place. Load these into another workspace.")
    files = find_logs(logs, workspace)
    if not files:
        require_store(workspace)
    with changing(workspace):
        manifest, report = read_manifest(workspace), LoadReport()
        file_names = {file_id: source.name for file_id, source in manifest.sources.items()}
        policy = policy_of(workspace, manifest, options.laid_over(read_settings(workspace)))
        if not has_store(workspace):
            write_settings(workspace, policy.settings)  # so that privacy sticks even if this load is killed
        if options.client_names:
            names.replace_names(workspace, manifest, policy, options.client_names)
        enforce(workspace, manifest, policy, report, progress)

        old_parts = {part.name for part in manifest.parts}
        memory = bytes_in(options.memory_limit) if options.memory_limit else None
        with closing(Writer(workspace, manifest, policy, memory)) as writer:
            read_all(Reader(Sources(writer), options, policy.settings, progress), files, report)
        new_parts = [part for part in manifest.parts_of(REQUESTS) if part.name not in old_parts]
        if not has_store(workspace) and not new_parts:
            raise ClicksiftError(f"No request was found to load.\n{summary.describe(report)}")
        if report.loaded:
            report.crowds = summary.find_crowds(workspace, new_parts)
        report.n_stored = sum(manifest.counts(REQUESTS).values())
        compact(workspace, manifest)
        write_settings(workspace, policy.settings)
        publish(workspace, manifest, policy, file_names, report, will_analyse=will_analyse)
        return report


def read_all(reader: Reader, files: Sequence[LogFile], report: LoadReport) -> None:
    sources, manifest = reader.sources, reader.sources.writer.manifest
    lines_before = {file_id: source.n_lines - source.n_shared for file_id, source in sources.by_id.items()}
    loaded_before, rejected_before = manifest.counts(REQUESTS), manifest.counts(REJECTS)
    reading = wanted_reading(reader.options, reader.settings)
    options = digest(repr(replace(reading, columns=(*reading.columns, reader.options.timezone))).encode())
    logs: dict[str, LogFile] = {}
    for log in files:
        seen = signature(log.path)  # before reading, since the file may grow meanwhile
        try:
            file_id = sources.unchanged(seen, options) or reader.read(log)
        except Unrecognised as error:
            if log.is_named and not isinstance(error, NoRequests):
                raise refusal(reader, log, str(error), error.line_number) from None
            report.skipped[str(log)] = str(error).split(". ")[0]
        except OSError as error:
            if error.filename != str(log.path):
                raise
            raise refusal(reader, log, str(error.strerror).lower()) from None
        except ClicksiftError as error:
            raise refusal(reader, log, str(error)) from None
        else:
            sources.remember(file_id, seen, options)
            logs[file_id] = log
            report.n_files += 1
    sources.writer.finish()

    for file_id in reader.read_again:
        del lines_before[file_id], loaded_before[file_id], rejected_before[file_id]
    refuse_unreadable(reader, logs, logs.keys() - lines_before.keys())
    for file_id in (sources.cut_early & manifest.counts(REJECTS).keys()) - manifest.counts(REQUESTS).keys():
        sources.drop(file_id)
        report.skipped[str(logs.get(file_id))] = "its only line is cut off"
        report.n_files -= 1
    logs = {file_id: log for file_id, log in logs.items() if file_id in sources.by_id}
    if files and not logs:
        reasons = [f"Cannot load {name}: {reason}." for name, reason in report.skipped.items()]
        raise ClicksiftError("\n".join(summary.first_few(reasons)))
    refuse_unused_columns(reader, logs)

    loaded, rejected = manifest.counts(REQUESTS), manifest.counts(REJECTS)
    for file_id in logs:
        source = sources.by_id[file_id]
        if n_new := source.n_lines - source.n_shared - lines_before.get(file_id, 0):
            report.formats[source.reading.format] += 1
        # A line that was cut off, and is whole now, is counted once more, as what it has become.
        n_rejected = rejected[file_id] - rejected_before[file_id]
        n_loaded = max(0, loaded[file_id] - loaded_before[file_id])
        report.loaded += n_loaded
        report.rejected += max(0, n_rejected)
        report.ignored += max(0, n_new - n_loaded - n_rejected)
    report.withheld = sources.writer.n_withheld
    report.notes += summary.notes_on(reader, logs, logs.keys() - lines_before.keys())


def refuse_unused_columns(reader: Reader, logs: dict[str, LogFile]) -> None:
    """A mistyped name must not let another column stand in."""
    readings = [reader.sources.by_id[file_id].reading for file_id in logs]
    used = {choice.replace("_", "") for reading in readings for choice in reading.columns}
    for ours, theirs in chosen_columns(reader.options.columns).items() if logs else ():
        if f"{ours}={plain_name(theirs)}".replace("_", "") not in used:
            where = str(next(iter(logs.values()))) if len(logs) == 1 else "any of these files"
            raise ClicksiftError(f"There is no column {theirs} in {where}. Nothing was loaded.")
