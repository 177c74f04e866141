"""The loaded files: finding the one that a file continues, and recording what has been read of it."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from clicksift.errors import ClicksiftError
from clicksift.files import flush
from clicksift.formats.base import Reading
from clicksift.store.committing import new_file
from clicksift.store.manifest import Source
from clicksift.store.matching import WIDTH, Comparison, Parting, digest, share_a_run
from clicksift.store.opening import LogFile
from clicksift.store.parts import Writer, drop_lines
from clicksift.workspace import Workspace

MAX_REMEMBERED_PATHS = 8


def signature(path: Path | None) -> str:
    """Changes when the file does. Empty for a stream or a missing file."""
    if not path or not path.is_file():
        return ""
    stat = path.stat()
    return digest(ascii((path.resolve(), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)).encode())


def write_checksums(workspace: Workspace, sums: bytes) -> str:
    path = new_file(workspace, "lines", "bin")
    path.write_bytes(sums)
    flush(path)
    return path.name


def reads_alike(source: Source, reading: Reading) -> bool:
    return source.reading == (reading if source.is_zoneless else replace(reading, timezone=source.reading.timezone))


class Sources:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.by_id = writer, writer.manifest.sources
        self.by_key = defaultdict[str, list[str]](list)
        for file_id, source in self.by_id.items():
            self.by_key[source.key].append(file_id)
        self.by_signature = {seen: file_id for file_id, source in self.by_id.items() for seen in source.seen}
        self.cut_early = {file_id for file_id, source in self.by_id.items() if source.cut_key_length}

    def unchanged(self, seen: str, options: str) -> str | None:
        """The source of a file that was read before, just as it is now and with the same options."""
        file_id = self.by_signature.get(seen)
        return file_id if file_id in self.by_id and self.by_id[file_id].seen.get(seen) == options else None

    def sums(self, file_id: str) -> bytes:
        return (self.writer.store / self.by_id[file_id].checksums).read_bytes()

    def comparison(self, key: str) -> Comparison:
        return Comparison({file_id: (self.by_id[file_id], self.sums(file_id)) for file_id in self.by_key[key]})

    def drop_beginnings_of(self, lead: bytes) -> None:
        """A file that was caught within its first record could not be known by it, and is loaded anew."""
        for file_id in list(self.cut_early):
            source = self.by_id[file_id]
            if source.cut_key_length < len(lead) and digest(lead[: source.cut_key_length]) == source.key:
                self.drop(file_id)

    def drop(self, file_id: str) -> None:
        self.drop_lines(file_id, after=0)
        self.by_key[self.by_id.pop(file_id).key].remove(file_id)
        self.cut_early.discard(file_id)

    def drop_lines(self, file_id: str, after: int) -> None:
        self.writer.finish(file_id)
        drop_lines(self.writer.workspace, self.writer.manifest, file_id, after)

    def start(self, source: Source, parting: Parting | None, sums: bytes, lookahead: int) -> tuple[str, int]:
        """The source that takes a file's new lines, and the first line to read into it."""
        if parting and parting.is_growth:
            known = self.by_id[parting.file_id]
            # The last lines were read without what followed them.
            n_settled = max(known.n_shared, known.n_lines - bool(known.cut_length) - lookahead)
            if n_settled < known.n_lines:
                self.drop_lines(parting.file_id, after=n_settled)
            known.name = source.name
            return parting.file_id, n_settled + 1
        file_id = source.key
        if parting:
            offset = parting.n_same * WIDTH
            if share_a_run(sums[offset:], self.sums(parting.file_id)[offset:]):
                raise self.edited(parting.file_id, f"from line {parting.n_same + 1:,}")
            file_id, source.n_shared = digest(source.key.encode() + sums[: offset + WIDTH]), parting.n_same
        self.by_id[file_id] = source
        self.by_key[source.key].append(file_id)
        if source.cut_key_length:
            self.cut_early.add(file_id)
        return file_id, source.n_shared + 1

    def edited(self, file_id: str, where: str) -> ClicksiftError:
        return ClicksiftError(
            f"it is a changed copy of {self.by_id[file_id].name}, which is loaded. It differs {where}, and "
            f"loading both would count requests twice. "
            f"To replace it, first run `clicksift forget --file {file_id}`"
        )

    def end(self, file_id: str, n_lines: int, sums: bytes, cut_length: int = 0) -> None:
        source = self.by_id[file_id]
        source.n_lines, source.cut_length = n_lines, cut_length
        source.checksums = write_checksums(self.writer.workspace, sums)

    def rename(self, file_id: str, log: LogFile) -> None:
        """Follow a file that was renamed, but not one that was copied."""
        source = self.by_id[file_id]
        if log.regular_path and signature(Path(source.name)) not in source.seen:
            source.name = self.writer.policy.file_name(log.full_name)

    def remember(self, file_id: str, seen: str, options: str) -> None:
        if seen:
            source = self.by_id[file_id]
            source.seen = dict([*source.seen.items(), (seen, options)][-MAX_REMEMBERED_PATHS:])
