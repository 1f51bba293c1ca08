"""Run the examples in the docs, in a folder that holds the ledger."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pikepdf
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


@pytest.mark.parametrize("tool", ["pdfplumber", "camelot"])
def test_a_table_to_csv(tool, ledger_text):
    pytest.importorskip(tool)
    recipe("def write_csv", f"import {tool}")
    rows = list(csv.reader(Path(f"{tool}.csv").read_text("utf-8-sig").splitlines()))
    assert all(line.split() in rows for line in ledger_text.splitlines()[1:8])


def test_a_formula_stays_text_in_csv():
    recipe("def write_csv")["write_csv"]("a.csv", [["=1+1", "-1,200", "-A1", None]])
    assert Path("a.csv").read_text("utf-8-sig") == "'=1+1,\"-1,200\",'-A1,\n"


@pytest.mark.parametrize("tool", ["langchain_core", "llama_index.core"])
def test_documents_for_retrieval(tool):
    pytest.importorskip(tool)
    [document] = recipe(f"from {tool}")["documents"]
    assert document.metadata["page"] == 1


def test_pypdf():
    assert len(recipe("import pypdf\n")["reader"].pages) == 1


def test_only_the_scanned_page_goes_to_ocr(ledger_text):
    builder = Builder()
    builder.page("600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI")
    with pikepdf.open("ledger.pdf") as ledger:
        builder.pdf.pages.append(ledger.pages[0])
        builder.pdf.save("mixed.pdf")
    texts = recipe("def page_texts")["page_texts"]("mixed.pdf", lambda image: f"{image.width} wide")
    assert list(texts) == ["2500 wide", ledger_text]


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
    [example] = blocks("docs/corrections.md", "toml")
    assert (
        '"corrected"'
        in command("glyphs", "ledger.pdf", "--json", "--corrections", write("c", example)).out
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    links = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
