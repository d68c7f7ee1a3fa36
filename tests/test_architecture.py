"""Rules of the layout that import-linter cannot state."""

import ast
import re
from collections import Counter
from pathlib import Path

import aerostrata

ROOT = Path(aerostrata.__file__).parent
MODULES = {
    path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in ROOT.rglob("*.py")
}
# The front doors, and the modules that write commands for users to type.
TYPE_FLAGS = ("cli/", "app/", "commands/", "demo/", "core/declaration/", "core/flags.py")


def test_no_two_classes_share_a_name():
    nodes = (node for module in MODULES.values() for node in module.body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def test_no_folder_hides_a_group():
    sizes = Counter(path.parent for path in MODULES if path.name != "__init__.py")
    assert {str(folder): size for folder, size in sizes.items() if size > 13} == {}


def test_the_library_names_no_flag():
    flags = [
        f"{path}:{node.lineno}"
        for path, module in MODULES.items()
        if not path.as_posix().startswith(TYPE_FLAGS)
        for node in ast.walk(module)
        if isinstance(node, ast.Constant) and re.search(r"(?<![\w-])--[a-z]", str(node.value))
    ]
    assert flags == []
