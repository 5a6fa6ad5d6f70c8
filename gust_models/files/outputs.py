"""Outputs that appear whole or not at all, and never in place of an input."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fcntl import LOCK_EX, LOCK_NB, flock
from pathlib import Path

from gust_models.errors import GustError, UsageError
from gust_models.files.names import TABLE_MARK

_STAGE_PREFIX = ".gust-partial-"
_MANIFEST = ".gust-outputs.json"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def staged_file(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch path, which becomes `path` if the block ends without an error."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give the name of the file to write")
    _refuse_inputs([path], inputs)
    if path.exists() and not path.is_file():
        yield path  # a pipe or a device, such as /dev/stdout, must not be replaced
        return
    path = path.resolve()
    with _stage(path.parent) as stage:
        yield stage / path.name
        (stage / path.name).replace(path)


@contextmanager
def staged_folder(
    folder: Path, command: str, inputs: Iterable[Path] = (), outdates: Iterable[str] = ()
) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into `folder` if the block ends without an error.

    Files left there by an earlier `command`, or by the commands that it `outdates`, are removed.
    No other file is.
    """
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; give a folder to write into")
    inputs = list(inputs)
    with _stage(folder) as stage:
        yield stage
        written = sorted(str(p.relative_to(stage)) for p in stage.rglob("*") if p.is_file())
        _refuse_inputs([folder / name for name in written], inputs)
        _refuse_strangers(stage, folder, written)
        with _locked(folder, LOCK_EX):
            manifest = _read_manifest(folder)
            earlier = {name for key in (command, *outdates) for name in manifest.pop(key, [])}
            (stage / _MANIFEST).write_text(json.dumps({**manifest, command: written}))
            _move_files(stage, folder, [*written, _MANIFEST])
            _remove_stale(folder, earlier.difference(written), inputs)


def remove_former_outputs(folder: Path, command: str, spared: list[Path]) -> None:
    """Remove what `command` wrote into a subfolder of its output, or of one of its groups."""
    folder = folder.resolve()
    for root in folder.parents[:2]:
        written = _read_manifest(root).get(command, [])
        _remove_stale(root, {name for name in written if (root / name).parent == folder}, spared)


def _move_files(stage: Path, folder: Path, names: list[str]) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (folder / name).is_dir():
            raise UsageError(f"{folder / name} is a folder, where a file must be written")
    try:
        for name in names:
            (stage / name).replace(folder / name)
    except KeyboardInterrupt:  # too late to stop: old and new results must not mix
        _move_files(stage, folder, [name for name in names if (stage / name).exists()])
        raise


def _remove_stale(folder: Path, names: set[str], inputs: list[Path]) -> None:
    root = folder.resolve()
    spared = {path.resolve() for path in inputs}
    for name in names:
        path = root / name
        # A link, or a file behind one, is something that the user put there.
        is_ours = path == path.resolve() and path.is_relative_to(root)
        if is_ours and path not in spared and path.is_file():
            path.unlink()
            _remove_empty([parent for parent in path.parents if root in parent.parents])


def _read_manifest(folder: Path) -> dict[str, list[str]]:
    try:
        listed = json.loads((folder / _MANIFEST).read_text())
        return {command: list(map(str, names)) for command, names in listed.items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}


def _refuse_inputs(outputs: list[Path], inputs: Iterable[Path]) -> None:
    existing = [path for path in outputs if path.is_file()]
    for source in inputs:
        for path in existing:
            if source.exists() and path.samefile(source):
                raise UsageError(f"writing {path} would overwrite an input; choose another --out")


def _refuse_strangers(stage: Path, folder: Path, names: list[str]) -> None:
    """Users have a mutations.tsv or a genes.tsv of their own, perhaps in an input folder."""
    for name in names:
        path = folder / name
        has_content = path.is_file() and path.stat().st_size
        if has_content and _is_our_table(stage / name) and not _is_our_table(path):
            raise UsageError(
                f"{path} was not written by GUST, and would be overwritten; "
                "move it, or choose another --out"
            )


def _is_our_table(path: Path) -> bool:
    with path.open("rb") as file:
        return TABLE_MARK in file.read(32)


@contextmanager
def _stage(folder: Path) -> Iterator[Path]:
    """A scratch folder inside `folder`: the one place that is surely writable and on its disk."""
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder, LOCK_EX):
            _remove_abandoned_stages(folder)
            stage = Path(tempfile.mkdtemp(prefix=_STAGE_PREFIX, dir=folder))
            claim = os.open(stage, os.O_RDONLY)
            _lock(claim, LOCK_EX)
    except OSError as error:
        raise GustError(f"cannot write into {folder}: {error.strerror}") from error
    try:
        yield stage
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise GustError(f"cannot write into {folder}: {error.strerror}") from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        os.close(claim)
        _remove_empty(created)


def _remove_abandoned_stages(folder: Path) -> None:
    """A killed run leaves its stage behind, unlocked."""
    for stage in folder.glob(f"{_STAGE_PREFIX}*"):
        with suppress(OSError), _locked(stage, LOCK_EX | LOCK_NB) as held:
            if held:
                shutil.rmtree(stage)


def _remove_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[bool]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield _lock(descriptor, how)
    finally:
        os.close(descriptor)


def _lock(descriptor: int, how: int) -> bool:
    """Whether the lock was taken. Some cluster file systems have none to give."""
    try:
        flock(descriptor, how)
    except OSError:
        return False
    return True
