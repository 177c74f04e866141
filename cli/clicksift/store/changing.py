"""Being the store's only writer."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from clicksift.errors import ClicksiftError
from clicksift.settings import read_settings
from clicksift.store.committing import commit, finish_commit
from clicksift.store.damage import sound_manifest, unlisted_files
from clicksift.store.journal import close_journal
from clicksift.store.manifest import MANIFEST, SPARE, VERSION, Manifest, read_manifest
from clicksift.store.repairing import repair
from clicksift.store.upgrading import upgrade
from clicksift.workspace import Workspace


@contextmanager
def changing(workspace: Workspace) -> Iterator[None]:
    """A failure leaves the store as last committed. A new workspace goes again, unless it has privacy settings."""
    own = [workspace.store / SPARE, workspace.store / MANIFEST, workspace.settings_file, workspace.private]
    absent = [path for path in (*own, workspace.store, workspace.root, *workspace.root.parents) if not path.exists()]
    with workspace.writing():
        manifest = sound_manifest(workspace)
        try:
            if manifest.version < VERSION:
                close_journal(workspace, manifest.files)
                repair(workspace) if unlisted_files(workspace, manifest, "requests") else upgrade(workspace, manifest)
            elif manifest.n_commits:
                finish_commit(workspace, manifest)
            else:
                workspace.store.mkdir(exist_ok=True)
                commit(workspace, manifest, before=Manifest())
            yield
        except BaseException as error:
            manifest = read_manifest(workspace)
            close_journal(workspace, manifest.files)
            with suppress(ClicksiftError):
                if not manifest.file_names and not read_settings(workspace).hides_anything:
                    remove(workspace, absent)
            if isinstance(error, duckdb.Error) and not isinstance(error, duckdb.OutOfMemoryException):
                cause = str(error).splitlines()[0]
                raise ClicksiftError(f"{cause}\nIf the store is damaged, `clicksift repair` finds out.") from None
            raise


def remove(workspace: Workspace, paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # a folder in which someone has put a file meanwhile
            if path == workspace.private:
                shutil.rmtree(path)
            else:
                path.rmdir() if path.is_dir() else path.unlink()
