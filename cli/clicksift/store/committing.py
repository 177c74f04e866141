"""Changing the store in one step. Only files that the change itself made or replaced are ever deleted."""

import json
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from clicksift.errors import ClicksiftError
from clicksift.files import flush, replace_text
from clicksift.store.manifest import MANIFEST, Manifest, has_store, read_manifest
from clicksift.workspace import Workspace


def journal(workspace: Workspace) -> Path:
    """Lists the files that the change under way has made or is replacing. A kill leaves it for the next writer."""
    return workspace.private / "unfinished"


def note_in_journal(workspace: Workspace, names: Iterable[str]) -> None:
    with journal(workspace).open("a") as file:
        file.writelines(f"{name}\n" for name in names)
    flush(journal(workspace))


def new_file(workspace: Workspace, kind: str, suffix: str = "parquet") -> Path:
    """A place in the store, which is cleared again unless a commit names it."""
    name = f"{kind}-{secrets.token_hex(8)}.{suffix}"
    note_in_journal(workspace, [name])
    return workspace.store / name


def commit(workspace: Workspace, manifest: Manifest) -> None:
    before = read_manifest(workspace)
    if manifest != before:
        note_in_journal(workspace, before.files - manifest.files)
        flush(workspace.store)
        replace_text(workspace.store / MANIFEST, json.dumps(asdict(manifest)), workspace.scratch)
    sweep(workspace)


def sweep(workspace: Workspace) -> None:
    """Delete those of the journal's files that the manifest does not name."""
    if journal(workspace).exists():
        for name in set(journal(workspace).read_text().split()) - read_manifest(workspace).files:
            (workspace.store / Path(name).name).unlink(missing_ok=True)
        journal(workspace).unlink()


@contextmanager
def changing(workspace: Workspace) -> Iterator[None]:
    """Be the only writer. A failure leaves the store as last committed, and a new workspace not at all."""
    files = (workspace.store / MANIFEST, workspace.settings_file, workspace.private)
    absent = [path for path in (*files, workspace.store, workspace.root, *workspace.root.parents) if not path.exists()]
    with workspace.writing():
        is_new = not (workspace.store / MANIFEST).exists()
        try:
            if is_new and any(workspace.store.glob("requests-????????????????.parquet")):
                raise ClicksiftError(f"{workspace.store / MANIFEST} is missing. Restore it from a backup.")
            sweep(workspace)
            if is_new:
                workspace.store.mkdir(exist_ok=True)
                commit(workspace, Manifest())
            yield
        except BaseException:
            sweep(workspace)
            for path in absent if not has_store(workspace) else ():
                with suppress(OSError):  # a folder in which someone has put a file meanwhile
                    remove = shutil.rmtree if path == workspace.private else Path.rmdir
                    remove(path) if path.is_dir() else path.unlink()
            raise
