import ast
import subprocess
import sys
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import detofu

PACKAGE = Path(detofu.__file__).parent
# A module may import those before it. docs/how-it-works.md gives the same order.
ORDER = """
    errors values settings _values _io tables blocks _scripts _language _pdf
    _fonts _content _render _classify _outlines _lines _decide _text _ocr _structure _export
    _pipeline _repair _report results api _cli ray cli __main__
""".split()
NAMED_TUPLES = {"_asdict", "_fields", "_make", "_replace"}  # public, despite their underscores


def module_name(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return parts[:-1] if parts[-1] == "__init__" else parts


MODULES = {module_name(path): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def imported(tree):
    """Every name, as its parts: also inside functions, and for type checking alone."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from ((*node.module.split("."), alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)


IMPORTS = [
    (module, name if name in MODULES else name[:-1])
    for module, tree in MODULES.items()
    for name in imported(tree)
    if name[0] == "detofu"
]


def circle(imports):
    """An import counts between the two packages or modules at which the paths part."""
    graph = defaultdict(set)
    for importer, home in imports:
        depth = 1
        while depth < max(len(importer), len(home)) and importer[:depth] == home[:depth]:
            depth += 1
        graph[".".join(importer[:depth])].add(".".join(home[:depth]))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_imports_point_one_way_among_modules_and_among_packages():
    assert circle(IMPORTS) == []


@pytest.mark.parametrize("imports", ["a.x a.y, a.y a.x", "a.x b.x, b.y a.y", "a a.x, a.x a"])
def test_a_circle_is_noticed(imports):
    assert circle([name.split(".") for name in pair.split()] for pair in imports.split(","))


def test_a_stage_imports_only_those_before_it():
    pairs = {(m[1], home[1]) for m, home in IMPORTS if len(m) > 1 and len(home) > 1}
    assert {(m, home) for m, home in pairs if ORDER.index(home) > ORDER.index(m)} == set()


def test_the_pipeline_is_the_only_loose_private_module():
    assert [path.name for path in PACKAGE.glob("_[!_]*.py")] == ["_pipeline.py"]


def test_a_class_name_means_one_thing():
    nodes = (node for tree in MODULES.values() for node in ast.walk(tree))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def defined_names(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.attr if isinstance(node, ast.Attribute) else node.id


def foreign_private_names(tree):
    ours = (name for name in imported(tree) if name[0] == "detofu" and name not in MODULES)
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    foreign = used - {*defined_names(tree), *NAMED_TUPLES, "_exit"} | {name[-1] for name in ours}
    return set(filter(is_private, foreign))


def test_no_module_reaches_for_anothers_underscore_names():
    reached = {module: foreign_private_names(tree) for module, tree in MODULES.items()}
    assert {module: names for module, names in reached.items() if names} == {}


def test_the_package_imports_neither_training_nor_the_network():
    tops = {name[0] for tree in MODULES.values() for name in imported(tree)}
    assert not tops & {"training", "torch", "socket", "urllib", "http", "requests"}


def test_the_supervising_process_stays_light():
    code = "import sys, detofu._cli.program; print({'numpy', 'pikepdf', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_resolves():
    assert [getattr(detofu, name).__name__ for name in detofu.__all__] == detofu.__all__
