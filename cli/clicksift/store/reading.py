"""Reading one file: whether it is known, which of its lines are new, and handing those to the writer."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import duckdb

from clicksift.database import connect
from clicksift.errors import ClicksiftError
from clicksift.formats.base import Format, FormatWithDirectives, NoRequests, Section, Surroundings, Unrecognised
from clicksift.formats.parquet import Parquet
from clicksift.formats.wrappers import decoded
from clicksift.load_options import LoadOptions
from clicksift.store.digests import OPENING_LINES, RunningDigest, digest, signature, whole_file_digest
from clicksift.store.manifest import Source
from clicksift.store.opening import Chunk, LogFile, is_parquet, read_chunks
from clicksift.store.passes import Pass
from clicksift.store.recognising import (
    Recognised,
    completed,
    recognise,
    require_fit,
    wanted_reading,
    with_known_columns,
)
from clicksift.store.rows import piece_of, request_query
from clicksift.store.sources import Sources
from clicksift.store.writer import BYTES_PER_ROW
from clicksift.store.zones import folder_zone
from clicksift.terminal import Progress


@dataclass
class Reader:
    sources: Sources
    options: LoadOptions
    progress: Progress
    not_utf8: set[str] = field(default_factory=set)
    stream_head: list[bytes] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.policy, self.manifest = self.sources.writer.policy, self.sources.manifest
        self.reading = wanted_reading(self.options, self.policy.settings)
        self.has_forwarded = any(source.reading.client == "forwarded" for source in self.manifest.sources.values())
        """Whether that rule has worked on earlier logs. A quiet night may bring only direct requests."""
        self.has_barred_stored_clients = bool(
            self.manifest.file_names and (self.policy.barred or self.policy.forgotten)
        )
        self.known_readings = [source.reading for source in self.manifest.sources.values() if source.reading.header]

    def read(self, log: LogFile) -> str:
        """Load what may be new in a file, and return the id of its source."""
        seen = signature(log.path)  # before reading, since the file may grow meanwhile
        zones = folder_zone(self.policy, log), self.policy.settings.timezone
        options = digest(repr((self.reading, zones)).encode())
        file_id = self.sources.unchanged(seen)
        known = self.sources.by_id.get(file_id or "")
        if file_id and known and known.seen.get(seen) == options and not known.is_stale:
            return file_id
        if log.path and is_parquet(log):
            try:
                file_id = self._read_parquet(log, log.path, file_id)
            except duckdb.Error as error:
                raise ClicksiftError(f"it is damaged or cut off ({str(error).splitlines()[0]})") from None
        else:
            with closing(read_chunks(log)) as chunks:
                file_id = self._read_text(log, chunks, file_id)
        self.sources.remember(file_id, seen, options)
        return file_id

    def _read_text(self, log: LogFile, chunks: Iterator[Chunk], unchanged_id: str | None) -> str:
        first = next(chunks, Chunk([]))
        self.stream_head = self.stream_head if log.regular_path else first.lines
        found = self._recognise(log, first)
        if (place := found.form.first_record()) is None:
            if next(chunks, None):
                raise Unrecognised("it starts with nothing but comments")
            raise NoRequests("it has a header, but no requests")
        first_record, whole_lines = digest(b"\n".join(first.lines[: place + 1])), first.lines[: -first.is_cut or None]
        kin = {x: replace(source) for x, source in self.sources.beginning_with(whole_lines, first_record).items()}
        text = Pass(chain([first], chunks), RunningDigest(self.manifest, first_record, kin))
        known_id, has_grown = self._source_within(log, text, found.form, kin, unchanged_id)

        def afresh() -> Iterator[list[bytes]]:
            return map(found.unwrapper(), (x.lines for x in (read_chunks(log) if log.regular_path else [first])))

        self._settle(log, found.form, known_id, kin, Surroundings(modified_at(log), afresh))
        if known_id and not has_grown and not self.sources.needs_reading(known_id, found.form.reading):
            self.sources.rename(known_id, log)
            return known_id
        file_id, first_new = self.sources.start(log, found.form.reading, known_id, found.form.lookahead)
        skimmed = text.digest
        if not text.can_read_from(first_new):
            text = Pass(read_chunks(log), RunningDigest(self.manifest, first_record, kin))
        try:
            self._add_lines(log, found, file_id, first_new, text)
        except Unrecognised as error:  # too late to skip it, since some of it is read
            raise ClicksiftError(str(error)) from None
        if text.digest.n_lines < skimmed.n_lines or text.digest.covered != skimmed.covered:
            raise ClicksiftError("it was rotated or rewritten while it was read. Try again")
        for other_id in text.digest.covered if not log.regular_path else ():  # a stream shows this only now
            if self.sources.needs_reading(other_id, found.form.reading):
                self.sources.drop(other_id)
        source = self.sources.by_id[file_id]
        source.n_lines, source.cut_length, source.digest = text.digest.n_lines, text.cut_length, text.digest.with_sums()
        self.sources.record_opening(file_id, whole_lines, first_record)
        return file_id

    def _recognise(self, log: LogFile, first: Chunk) -> Recognised:
        if first.document_kind and first.lines:
            make = partial(first.document_kind, decoded(first.lines))
            found = Recognised(with_known_columns(make, self.reading, self.known_readings), [], 1)
        else:
            found = recognise(first.lines, self.reading, self.known_readings, is_cut=first.is_cut)
        if not log.is_named:
            require_fit(found)
        return found

    def _source_within(
        self, log: LogFile, text: Pass, form: Format, kin: dict[str, Source], unchanged_id: str | None
    ) -> tuple[str | None, bool]:
        """The longest source that the file starts with, and whether the file goes on beyond it."""
        lengths = [self.sources.by_id[file_id].n_lines for file_id in filter(None, [*kin, unchanged_id])]
        if not lengths or not log.regular_path:
            return None, False
        text.skim(max(lengths), has_directives=isinstance(form, FormatWithDirectives))
        if covered := text.digest.covered:
            file_id = max(covered, key=lambda x: (kin[x].n_lines, kin[x].cut_length or 2**30))
            is_longer = text.digest.n_lines > kin[file_id].n_lines
            return file_id, is_longer or kin[file_id].cut_length not in (0, text.cut_length)
        # A short file may have no digest. It is then known only while it lies untouched.
        is_all_of_it = unchanged_id and self.sources.by_id[unchanged_id].n_lines == text.digest.n_lines
        return unchanged_id if is_all_of_it else None, False

    def _settle(
        self, log: LogFile, form: Format, known_id: str | None, kin: dict[str, Source], surroundings: Surroundings
    ) -> None:
        """A known file keeps its zone. One that only starts like another takes that one's, if its folder has none."""
        if form.reading.is_export and self.has_barred_stored_clients:
            raise NoRequests("it is an export, which lacks the addresses by which clients were forgotten or excluded")
        own = self.sources.by_id[known_id].reading if known_id else None
        before = own or next((source.reading for source in kin.values()), None)
        zones = [own.timezone if own else "", folder_zone(self.policy, log), before.timezone if before else ""]
        form.settle(completed(self.reading, form, before, [*zones, self.policy.settings.timezone]), surroundings)

    def _add_lines(self, log: LogFile, found: Recognised, file_id: str, first_new: int, text: Pass) -> None:
        form, unwrap = found.form, found.unwrapper()
        unwrapped = ((first, chunk, unwrap(chunk.lines)) for first, chunk in chain(text, [(0, Chunk([]))]))
        for (first, chunk, lines), (*_, next_lines) in pairwise(unwrapped):
            for section in form.sections(lines, next_lines[: form.lookahead]):
                is_cut = chunk.is_cut and section.start + len(section.lines) == len(lines)
                self._add_section(form, section, file_id, first + section.start, first_new, is_cut)
            self.progress(f"Reading {log}: {text.digest.n_lines:,} lines")

    def _add_section(
        self, form: Format, section: Section, file_id: str, first: int, first_new: int, is_cut: bool
    ) -> None:
        if lines := section.lines[max(0, first_new - first) :]:
            piece = piece_of(file_id, max(first, first_new), replace(section, lines=lines), is_cut=is_cut)
            self.sources.writer.add_text(request_query(section.parse, form.reading.client), piece)
            if form.is_generic and not is_utf8(lines[: -1 if is_cut else None]):
                self.not_utf8.add(file_id)

    def _read_parquet(self, log: LogFile, path: Path, unchanged_id: str | None) -> str:
        """It is written whole, so it is known only if no byte has changed. Otherwise its rows are compared."""
        with connect(spills=False) as db:
            form = with_known_columns(partial(Parquet, db, path), self.reading, self.known_readings)
            if not form.n_rows:
                raise NoRequests("it has no rows")
            head, whole = form.as_lines(1, OPENING_LINES), whole_file_digest(self.manifest, path)
            kin = self.sources.beginning_with(head, digest(head[0]))
            known_id = next((file_id for file_id, source in kin.items() if source.digest == whole), None)
            if unchanged_id and self.sources.by_id[unchanged_id].n_lines == form.n_rows:
                known_id = known_id or unchanged_id
            self._settle(log, form, known_id, kin, Surroundings(modified_at(log)))
            if known_id and not self.sources.needs_reading(known_id, form.reading):
                self.sources.rename(known_id, log)
                return known_id
            file_id, _ = self.sources.start(log, form.reading, known_id, lookahead=0)
            query = request_query(form.parse(), form.reading.client)
            step = self.sources.writer.batch_bytes // BYTES_PER_ROW
            for first in range(1, form.n_rows + 1, step):
                last = min(first + step - 1, form.n_rows)
                self.progress(f"Reading {log}: {first - 1:,} of {form.n_rows:,} rows")
                self.sources.writer.add_rows(query, file_id, form.piece(file_id, first, last), last - first + 1)
        source = self.sources.by_id[file_id]
        source.n_lines, source.digest = form.n_rows, whole
        self.sources.record_opening(file_id, head, digest(head[0]))
        return file_id


def modified_at(log: LogFile) -> datetime:
    return datetime.fromtimestamp(log.regular_path.stat().st_mtime, UTC) if log.regular_path else datetime.now(UTC)


def is_utf8(lines: list[bytes]) -> bool:
    data = b"\n".join(lines)
    return data.decode(errors="ignore").encode() == data
