"""Write a file whole or not at all."""

import secrets
from pathlib import Path

SCRATCH_PREFIX = ".aerostrata-"


def scratch_path(folder: Path) -> Path:
    """An unused name in the folder.

    `tempfile` would give a folder to its owner alone. On Windows, files made in it keep that access
    list when they are moved out, and colleagues could not open them on a shared drive.
    """
    return folder / f"{SCRATCH_PREFIX}{secrets.token_hex(6)}"


def write_whole(path: Path, content: bytes) -> None:
    """Write beside `path`, then move it into place, making any missing folders."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = scratch_path(path.parent)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
