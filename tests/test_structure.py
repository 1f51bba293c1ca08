import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import detofu

PACKAGE = Path(detofu.__file__).parent
STAGES = {"_content", "_fonts", "_render", "_classify", "_decide", "_layout", "_write"}
ABOVE = {"api", "cli", "results", "_pipeline", "_amend", "_views", "_cli", "_findings"}
UNDERSCORED_BY_PYTHON = {"_exit", "_replace", "_asdict", "_fields"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("stage", sorted(STAGES))
def test_a_stage_imports_no_other_stage_and_nothing_above(stage):
    names = [name for path in (PACKAGE / stage).rglob("*.py") for name in imported(path)]
    assert not {name[1] for name in names if name[0] == "detofu"} & (STAGES - {stage} | ABOVE)


def test_the_package_imports_neither_training_nor_the_network():
    tops = {name[0] for path in PACKAGE.rglob("*.py") for name in imported(path)}
    assert not tops & {"training", "torch", "socket", "urllib", "http", "requests"}


def test_the_supervising_process_stays_light():
    code = "import sys, detofu._cli.program; print({'numpy', 'pikepdf', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_resolves():
    assert [getattr(detofu, name).__name__ for name in detofu.__all__] == detofu.__all__


def test_results_import_no_view():
    assert "_views" not in {part for name in imported(PACKAGE / "results.py") for part in name}


def foreign_underscore_names(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name)}
    foreign = {node.attr for node in attributes if ast.unparse(node.value) != "self"} - own
    return {name for name in foreign if re.fullmatch("_[a-z].*", name)} - UNDERSCORED_BY_PYTHON


def test_no_module_reaches_for_anothers_underscore_names():
    reached = {path: foreign_underscore_names(path) for path in PACKAGE.rglob("*.py")}
    assert not {path: names for path, names in reached.items() if names}
