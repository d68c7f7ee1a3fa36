"""A function's parameters, as its annotations describe them."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, ForwardRef, Literal, Union, get_args, get_origin, get_type_hints

from aerostrata.core.declaration.markers import Control, Option

_REQUIRED = inspect.Parameter.empty
_CONTROLS: dict[type, Control] = {bool: "switch", int: "integer", float: "number"}


@dataclass(frozen=True)
class Parameter:
    """A parameter with an `Option`. `alternatives` are the members of its type's union."""

    keyword: str
    option: Option
    alternatives: tuple[Any, ...]
    default: Any
    positional: bool

    @property
    def required(self) -> bool:
        return self.default is _REQUIRED

    @cached_property
    def choices(self) -> tuple[Any, ...]:
        """The values of its `Literal`, or of the `Literal` of its items."""
        kinds = (*self.alternatives, *self._item_types)
        return next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())

    @cached_property
    def repeatable(self) -> bool:
        """Whether it takes a list of texts."""
        texts = (item is str or get_origin(item) is Literal for item in self._item_types)
        return self.option.control == "lines" or any(texts)

    @cached_property
    def control(self) -> Control:
        if self.option.control:
            return self.option.control
        if self.choices:
            return "choice"
        if date in self.alternatives:
            return "date"
        kind, *others = (kind for kind in self.alternatives if kind is not NoneType)
        return "text" if others else _CONTROLS.get(kind, "text")

    @cached_property
    def classes(self) -> tuple[type, ...]:
        """What a value must be an instance of. A quoted type allows anything."""
        return tuple(dict.fromkeys(map(_class_of, self.alternatives)))

    @property
    def _item_types(self) -> list[Any]:
        return [get_args(kind)[0] for kind in self.alternatives if get_origin(kind) is Iterable]


def parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    """The parameters that have an `Option`, with those of any `**keywords: Unpack[...]`."""
    found = {}
    for keyword, annotation, default, positional in _signature(function):
        if get_origin(annotation) is Annotated:
            kind, *_, option = get_args(annotation)
            union = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
            found[keyword] = Parameter(keyword, option, union, default, positional)
    return found


def _signature(function: Callable[..., Any]) -> Iterator[tuple[str, Any, Any, bool]]:
    for name, each in inspect.signature(function).parameters.items():
        if each.kind is each.VAR_KEYWORD:
            (typed_dict,) = get_args(each.annotation)
            for key, annotation in get_type_hints(typed_dict, include_extras=True).items():
                yield key, annotation, None, False
        else:
            yield name, each.annotation, each.default, each.kind is not each.KEYWORD_ONLY


def _class_of(kind: Any) -> type:
    if isinstance(kind, ForwardRef):
        return object
    if get_origin(kind) is Literal:
        return type(get_args(kind)[0])
    found: type = get_origin(kind) or kind
    return found
