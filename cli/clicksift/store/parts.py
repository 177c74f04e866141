"""Writing the store's Parquet files. Each is small enough to be made, or made again, within memory."""

import os
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from clicksift.database import Connection, connect, exact_path, literal
from clicksift.errors import ClicksiftError
from clicksift.files import flush
from clicksift.privacy import Policy
from clicksift.store import rows
from clicksift.store.committing import new_file
from clicksift.store.manifest import REJECTS, REQUESTS, Manifest, Part
from clicksift.workspace import Workspace

MAX_BATCH_BYTES = 48 * 2**20
MEMORY_PER_BYTE = 16
"""A batch of text takes up to this many times its size, from its lines to the finished file."""
BYTES_PER_ROW = 128
SMALL_PART_ROWS = 30_000
MAX_SMALL_PARTS = 16


def scan(store: Path, names: Iterable[str]) -> str:
    paths = ", ".join(literal(exact_path(store / name)) for name in names)
    return f"read_parquet([{paths}], hive_partitioning = false)"


def write_file(db: Connection, workspace: Workspace, kind: str, query: str) -> str:
    path = new_file(workspace, kind)
    layout = "compression zstd, compression_level 1, parquet_version v2, write_bloom_filter false"
    try:
        db.execute(f"copy (from {query}) to {literal(path.absolute())} ({layout})")
    except duckdb.IOException as error:
        raise ClicksiftError(f"Cannot write to {workspace.store}, which is unchanged: {error}") from None
    flush(path)
    return path.name


def write_part(db: Connection, workspace: Workspace, table: str, query: str) -> list[Part]:
    """One part, or none for no rows."""
    name = write_file(db, workspace, table, query)
    facts = "epoch_us(min(ts)), epoch_us(max(ts)), list(distinct detail)" if table == REQUESTS else "0, 0, []"
    found = db.execute(
        f"select file_id, count(*), {facts} from {scan(workspace.store, [name])} group by 1 order by 1"
    ).fetchall()
    files = {file_id: numbers for file_id, *numbers, _ in found}
    return [Part(name, table, files, sorted({detail for row in found for detail in row[-1]}))] if files else []


def rewrite(
    workspace: Workspace, manifest: Manifest, parts: Iterable[Part], change: Callable[[Connection, str], str | None]
) -> None:
    """Replace each part by what `change` selects from it, or leave it where that gives None."""
    for part in list(parts):
        with connect(spills=False) as db:
            if query := change(db, scan(workspace.store, [part.name])):
                place = manifest.parts.index(part)
                manifest.parts[place : place + 1] = write_part(db, workspace, part.table, query)


def drop_lines(workspace: Workspace, manifest: Manifest, file_id: str, after: int = 0) -> None:
    dropped = f"file_id = {literal(file_id)} and line_number > {after}"

    def without(db: Connection, part: str) -> str | None:
        has_any = db.execute(f"select 1 from {part} where {dropped} limit 1").fetchall()
        return f"(from {part} where not ({dropped}))" if has_any else None

    rewrite(workspace, manifest, [part for part in manifest.parts if file_id in part.files], without)


def compact(workspace: Workspace, manifest: Manifest) -> None:
    """Frequent small loads would otherwise leave thousands of files for every model to open."""
    for table in (REQUESTS, REJECTS):
        while len(small := [x for x in manifest.parts_of(table) if x.n_rows < SMALL_PART_ROWS]) > MAX_SMALL_PARTS:
            joined = small[: MAX_SMALL_PARTS + 1]
            with connect(spills=False) as db:
                merged = write_part(db, workspace, table, scan(workspace.store, [part.name for part in joined]))
            manifest.parts = [part for part in manifest.parts if part not in joined] + merged


@dataclass
class Batch:
    texts: list[rows.Piece] = field(default_factory=list)
    row_queries: list[str] = field(default_factory=list)
    file_ids: set[str] = field(default_factory=set)
    size: int = 0


Tally = tuple[str, int, bool]
"""A source, how many requests were read from it, and whether any lacked a zone."""


class Writer:
    """Gathers the pieces that are read alike into batches, and turns each into parts on a core of its own."""

    def __init__(self, workspace: Workspace, manifest: Manifest, policy: Policy, memory: int | None) -> None:
        self.workspace, self.store, self.manifest, self.policy = workspace, workspace.store, manifest, policy
        memory = memory or 4 * 2**30
        self.n_workers = max(1, min(os.cpu_count() or 1, 8, memory // 2**28))
        self.batch_bytes = max(2**20, min(MAX_BATCH_BYTES, memory // (self.n_workers * MEMORY_PER_BYTE)))
        self.pool = ThreadPoolExecutor(self.n_workers)
        self.worker = threading.local()
        self.batches: dict[str, Batch] = {}
        self.running: deque[tuple[Future[tuple[list[Part], list[Tally]]], set[str]]] = deque()
        self.n_read = Counter[str]()
        self.n_withheld = 0

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)

    def add_text(self, query: str, piece: rows.Piece) -> None:
        self.batches.setdefault(query, Batch()).texts.append(piece)
        # Short lines cost by their number, and not by their size.
        self._grow(query, piece.file_id, max(len(piece.text), (piece.last_line - piece.first_line) * 64))

    def add_rows(self, query: str, file_id: str, row_query: str, n_rows: int) -> None:
        self.batches.setdefault(query, Batch()).row_queries.append(row_query)
        self._grow(query, file_id, max(n_rows * BYTES_PER_ROW, self.batch_bytes // 100))

    def _grow(self, query: str, file_id: str, size: int) -> None:
        self.batches[query].file_ids.add(file_id)
        self.batches[query].size += size
        if sum(batch.size for batch in self.batches.values()) >= self.batch_bytes - BYTES_PER_ROW:
            self._start(max(self.batches, key=lambda query: self.batches[query].size))

    def _start(self, query: str) -> None:
        while len(self.running) > self.n_workers:
            self._collect()
        batch = self.batches.pop(query)
        self.running.append((self.pool.submit(self._write, query, batch), batch.file_ids))

    def finish(self, file_id: str | None = None) -> None:
        """Wait until the manifest has all that was added, or all of one source."""
        for query in [q for q, batch in self.batches.items() if not file_id or file_id in batch.file_ids]:
            self._start(query)
        while any(not file_id or file_id in file_ids for _, file_ids in self.running):
            self._collect()

    def _collect(self) -> None:
        future, file_ids = self.running.popleft()
        try:
            parts, tallies = future.result()
        except duckdb.Error as error:
            names = sorted(self.manifest.sources[file_id].name for file_id in file_ids)
            raise ClicksiftError(f"Cannot read {' or '.join(names[:5])}: {str(error).splitlines()[0]}") from None
        self.manifest.parts += parts
        self.n_withheld -= sum(part.n_rows for part in parts if part.table == REQUESTS)
        for file_id, n_read, is_zoneless in tallies:
            self.n_read[file_id] += n_read
            self.n_withheld += n_read
            self.manifest.sources[file_id].is_zoneless |= bool(is_zoneless)

    def _write(self, query: str, batch: Batch) -> tuple[list[Part], list[Tally]]:
        db = self._connection()
        if batch.texts:
            rows.parse_text(db, query, batch.texts)
            batch.texts.clear()
        else:
            rows.parse_rows(db, query, batch.row_queries)
        tallies = db.execute(
            "select file_id, count(*), bool_or(is_zoneless) from parsed where reason is null group by 1"
        ).fetchall()
        requests = rows.storable(db, self.policy)
        rejects = f"(select file_id, line_number, reason from parsed where reason != {rows.IGNORED})"
        parts = write_part(db, self.workspace, REQUESTS, requests)
        if db.execute(f"from {rejects} limit 1").fetchall():
            parts += write_part(db, self.workspace, REJECTS, rejects)
        db.execute("drop table parsed")
        return parts, tallies

    def _connection(self) -> Connection:
        """Each worker keeps its own, so that a batch finds the memory of the last one ready."""
        if not hasattr(self.worker, "db"):
            self.worker.db = connect(spills=False)
            self.worker.db.execute("set threads = 1")
        db: Connection = self.worker.db
        return db
