"""Run the examples in the docs, in a folder that holds the ledger."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.builders import Builder

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.fixture(autouse=True)
def beside_the_ledger(ledger, tmp_path, monkeypatch):
    shutil.copy(ledger, tmp_path)
    monkeypatch.chdir(tmp_path)


def recipe(*words):
    """Run the recipes that have these words, and return the names that they made."""
    names = {}
    for word in words:
        [code] = [block for block in blocks("docs/recipes.md", "python") if word in block]
        exec(code, names)
    return names


@pytest.mark.parametrize(
    ("needs", "name"),
    [
        ("detofu", "records"),
        ("langchain_core", "documents"),
        ("llama_index.core", "nodes"),
        ("pypdf", "pypdf_texts"),
        ("pdfplumber", "pdfplumber_words"),
    ],
)
def test_a_recipe_takes_the_ledger_and_a_page_without_text(needs, name):
    pytest.importorskip(needs)
    function = recipe("def repaired", f"def {name}")[name]
    builder = Builder()
    builder.page("50 50 m 200 200 l S")
    builder.pdf.save("blank.pdf")
    assert list(function("ledger.pdf"))
    assert len(list(function("blank.pdf"))) <= 1


def test_tables_are_saved(ledger_text):
    recipe("def save_tables")
    rows = list(csv.reader(Path("page-1-table-1.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [line.split() for line in ledger_text.splitlines()[1:8]]


def test_the_readme_shows_the_ledgers_table(command):
    shown = blocks("README.md", "text")[0]
    assert shown.splitlines() == command("tables", "ledger.pdf").out.lstrip("\ufeff").splitlines()


def test_the_librarys_examples():
    exec("\n".join(blocks("docs/api.md", "python")), {})
    assert Path("eight.png").exists()


def test_the_commands_on_the_ledger(command):
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    examples = {
        line.partition("#")[0].strip() for line in lines if re.match(r"detofu \w+ ledger", line)
    }
    assert len(examples) > 8
    for example in sorted(examples):
        assert command(*shlex.split(example)[1:]).returncode == 6 * ("check" in example), example


def test_the_corrections_example(command, write):
    of_glyph, of_word = blocks("docs/corrections.md", "toml")
    glyphs = command("glyphs", "ledger.pdf", "--json", "--corrections", write("g", of_glyph))
    assert '"corrected"' in glyphs.out
    assert command("text", "ledger.pdf", "--corrections", write("w", of_word)).returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    links = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
