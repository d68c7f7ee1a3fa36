"""The user's files, copied into the app's private folder."""

import re
import shutil
import tempfile
from collections.abc import AsyncIterable, Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePath

from aerostrata.core.errors import InputError
from aerostrata.demo.samples import sample_path

MOST_BYTES = 4_000_000_000
_LONGEST_NAME = 200  # bytes; file systems allow 255
# Separators, control characters, and what Windows forbids in a name or takes for a device.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)


@dataclass(frozen=True)
class Upload:
    """A file to read. `argument` is what a command line calls it."""

    path: Path
    argument: str
    size: int = 0
    bundled: bool = False

    @classmethod
    def of_sample(cls, name: str) -> "Upload":
        return cls(sample_path(name), f"sample:{name}", bundled=True)

    @property
    def name(self) -> str:
        return self.path.name

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.argument


class UploadFolder:
    """Holds at most `limit` bytes. A name from the browser only ever labels a file."""

    def __init__(self, folder: Path, limit: int = MOST_BYTES) -> None:
        self._folder, self.limit = folder, limit
        self._held = 0

    async def receive(
        self, name: str, chunks: AsyncIterable[bytes], *, size: int = 0, taken: Collection[str] = ()
    ) -> Upload:
        """Stream a file to disk, under a name that is not `taken`. `size` is the browser's."""
        self._check_room(name, size)
        path = Path(tempfile.mkdtemp(dir=self._folder), _free_name(name, taken))
        written = 0
        try:
            with path.open("wb") as file:
                async for chunk in chunks:
                    self._check_room(name, len(chunk))
                    self._held += len(chunk)
                    written += len(chunk)
                    file.write(chunk)
        except BaseException as error:
            self.remove(Upload(path, name, written))
            if isinstance(error, OSError):
                cause = f"it cannot be stored: {error.strerror}."
                raise InputError(cause, "Free some space on the disk.", file=name) from error
            raise
        return Upload(path, f"./{path.name}" if path.name[0] == "-" else path.name, written)

    def remove(self, upload: Upload) -> None:
        """Delete the copy. A bundled sample is no copy, and stays."""
        if not upload.bundled:
            self._held -= upload.size
            shutil.rmtree(upload.path.parent, ignore_errors=True)

    def _check_room(self, name: str, size: int) -> None:
        if self._held + size > self.limit:
            raise InputError(
                f"this page takes {size_in_words(self.limit)} of files in all.",
                "Remove a file, or zip this one. The command line has no such limit.",
                file=name,
            )


def size_in_words(size: int) -> str:
    """`12 kB`, `3.4 MB` or `4 GB`."""
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= 0.9995 * scale:
            return f"{size / scale:.3g} {unit}"
    return f"{size} bytes"


def _free_name(name: str, taken: Collection[str]) -> str:
    """The name as far as a file system allows, with its ending, which tells its format."""
    short = name.encode(errors="replace")[-_LONGEST_NAME:].decode(errors="ignore")
    safe = _UNSAFE.sub("_", short) or "file"
    ending = "".join(PurePath(safe).suffixes[-2:])
    numbered = (f"{safe.removesuffix(ending)} ({number}){ending}" for number in count(2))
    return safe if safe not in taken else next(other for other in numbered if other not in taken)
