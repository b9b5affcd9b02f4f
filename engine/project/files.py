"""Writing a file so that a kill or a full disk leaves the old one whole."""

import glob
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from engine.errors import UserError

_LONGEST_NAME = 60
_ABANDONED_SECONDS = 3600


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A draft beside `path`, which takes its place only once it is complete and on the disk."""
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                yield device
        else:
            with _draft(path.resolve()) as file:
                yield file
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        if isinstance(error, FileNotFoundError):
            cause = f"there is no folder {path.parent}"
        raise UserError(f"{path.name or path} was not saved: {cause}.") from error


@contextmanager
def _draft(target: Path) -> Iterator[IO[bytes]]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("it is read-only")
    prefix = f".{target.name[:_LONGEST_NAME]}."
    _remove_abandoned_drafts(target.parent, prefix)
    draft = target.with_name(f"{prefix}{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path, prefix: str) -> None:
    """A kill leaves its draft behind, hidden and perhaps large. A recent one may be another program's."""
    for draft in folder.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def refuse_to_overwrite(output: Path, *inputs: Path) -> None:
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise UserError(f"The output would replace {path.name}, which is an input. Choose another name.")


def file_name(title: str) -> str:
    """The title without what some system forbids in the name of a file."""
    return (
        " ".join(re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", title).split())[:_LONGEST_NAME].strip(". ")
        or "untitled"
    )
