"""Read a public function's signature without importing its module.

Each analysis's module imports Polars and NumPy, which would make `--help` several times slower. So
its `def` statement is run alone, without its body, after just the imports that it names.
"""

import ast
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]


@cache
def public_names() -> dict[str, Path]:
    """The file that each public name is imported from, in the order of `__init__.pyi`."""
    return {
        alias.name: _PACKAGE.joinpath(*node.module.split(".")).with_suffix(".py")
        for node in ast.parse((_PACKAGE / "__init__.pyi").read_bytes()).body
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }


@cache
def outline(name: str) -> Callable[..., Any]:
    """A function with the public function's decorators, parameters and docstring, and no body."""
    path = public_names()[name]
    statements = ast.parse(path.read_bytes()).body
    # Any overloads come before the definition itself.
    *_, function = (s for s in statements if isinstance(s, ast.FunctionDef) and s.name == name)
    function.body, function.returns = function.body[:1], None
    used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    imports = [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    for statement in imports:
        statement.names = [name for name in statement.names if (name.asname or name.name) in used]
    module = ast.Module([*(statement for statement in imports if statement.names), function], [])
    namespace: dict[str, Callable[..., Any]] = {}
    exec(compile(module, path, "exec"), namespace)
    return namespace[name]
