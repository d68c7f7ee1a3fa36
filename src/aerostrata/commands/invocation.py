"""A command with its values. Running it and typing it out start from the same ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import aerostrata
from aerostrata.commands.catalogue import Command
from aerostrata.core.flags import flag, quoted

if TYPE_CHECKING:
    from aerostrata.core.result import Result
    from aerostrata.traffic import Traffic

# Stands for the flag that adds a file to the first of two sides.
ALSO = "also"


def read_files(paths: Sequence[str | PathLike[str]], **options: Any) -> Traffic:
    """`read`, where a path may also be `sample:NAME`."""
    from aerostrata.demo.samples import credited, resolve

    return credited(aerostrata.read(resolve(map(str, paths)), **options))


@dataclass(frozen=True)
class Invocation:
    """`values` has the options that were given, the command's own and those of reading.

    The value of a "traffic" option is a list of files. A file may be any `PathLike`: `str` gives
    its name in a command line.
    """

    command: Command
    values: Mapping[str, Any]

    def run(self, reader: Callable[..., Traffic] = read_files) -> Result:
        from aerostrata.traffic import UnreadFiles

        values = {keyword: _with_paths(value) for keyword, value in self.values.items()}
        reading = {name: values[name] for name in self.command.reading if name in values}
        keywords: dict[str, Any] = {}
        for name, parameter in self.command.own.items():
            if parameter.control == "switch":
                keywords[name] = values.get(name, bool(parameter.default))
            elif name in values and parameter.control == "traffic":
                keywords[name] = UnreadFiles(values[name], reading, reader)
            elif name in values:
                keywords[name] = values[name]
        result: Result = getattr(aerostrata, self.command.function)(**keywords)
        return result

    def command_line(self) -> str:
        return " ".join(["aerostrata", self.command.name, *self._words()])

    def _words(self) -> Iterator[str]:
        options = dict(self.values)
        for argument in self.command.arguments:
            files = _as_list(options.pop(argument.keyword, []))
            if self.command.has_two_sides and len(files) > 1:
                files, options = files[:1], {ALSO: files[1:], **options}
            yield from (quoted(str(file)) for file in files)
        for keyword, value in options.items():
            yield from (flag(keyword, each) for each in _as_list(value))


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _with_paths(value: object) -> Any:
    if isinstance(value, list):
        return list(map(_with_paths, value))
    return Path(value) if isinstance(value, PathLike) else value
