import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pikepdf
import pytest

import detofu
from tests.builders import Builder, broken
from tests.texts import ENGLISH, FIGURES, JAPANESE, SUNDANESE, as_read


def test_the_ledger_reads_exactly_under_any_locale(command, ledger, ledger_text):
    done = command(
        "text", ledger, env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    )
    assert (done.returncode, done.out) == (0, f"{ledger_text}\f")


def test_standard_input_and_an_output_file(command, ledger, ledger_text, tmp_path):
    command("text", "-", "-o", "out.txt", stdin=ledger.read_bytes())
    assert (tmp_path / "out.txt").read_bytes() == f"{ledger_text}\f".encode()


def test_a_source_is_a_path_bytes_or_a_file(ledger, ledger_text):
    sources = [ledger, str(ledger), ledger.read_bytes(), io.BytesIO(ledger.read_bytes())]
    assert {detofu.extract_text(source) for source in sources} == {f"{ledger_text}\f"}


def test_the_library_can_be_called_from_several_threads():
    jobs = [
        (broken("serif", ENGLISH), ENGLISH),
        (broken("mincho", JAPANESE, "type3"), JAPANESE),
    ] * 12
    with ThreadPoolExecutor(6) as pool:
        texts = pool.map(lambda job: detofu.extract_text(detofu.open(job[0]).to_bytes()), jobs)
    assert list(texts) == [as_read(text) for _, text in jobs]


def test_pages(command, write):
    builder = Builder()
    font = builder.font("serif", "page 1234").map(builder.pdf)
    for number in "1234":
        builder.page(builder.show(font, f"page {number}"))
    file = write("a.pdf", builder.bytes())
    assert command("text", file, "--pages", "1-2, 4").out == "page 1\n\fpage 2\n\fpage 4\n\f"
    for pages, message in [
        ("5", "there is no page 5; the last is 4"),
        ("3-1", "not a page or a range"),
    ]:
        done = command("text", file, "--pages", pages)
        assert (done.returncode, message in done.err) == (2, True)


def test_json_gives_each_characters_box_and_confidence(command, write):
    [page] = json.loads(command("text", write("a.pdf", broken("serif", FIGURES)), "--json").out)[
        "pages"
    ]
    first = page["chars"][0]
    assert page["text"] == f"{FIGURES}\n"
    assert list(first) == ["text", "box", "font", "code", "confidence", "struck"]
    assert (first["text"], first["font"], first["box"][0], first["box"][3]) == (
        "S",
        "Anonymous",
        40,
        758.5,
    )


def test_unread_glyphs_warn_and_fail_only_when_strict(command, write):
    file = write("a.pdf", broken("sundanese", SUNDANESE))
    lax, strict = command("text", file.name), command("text", file.name, "--strict")
    assert (lax.returncode, strict.returncode, lax.out) == (0, 6, strict.out)
    assert lax.err.startswith(
        "detofu: a.pdf: font Anonymous: "
        f"{len(set(SUNDANESE))} glyphs in {len(SUNDANESE)} places unread"
    )


@pytest.mark.parametrize("name", ["text", "check"])
@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [("missing", 3, "no such file"), ("empty", 3, "is empty"), ("truncated", 3, "truncated"),
     ("html", 3, "not a PDF"), ("locked", 4, "it is locked")],
)  # fmt: skip
def test_bad_input_gets_one_line(command, write, name, fault, code, message):
    whole = broken("serif", ENGLISH)
    locked = Builder.of("serif", "a")[0].bytes(encryption=pikepdf.Encryption(owner="o", user="u"))
    contents = {
        "empty": b"",
        "truncated": whole[: len(whole) // 2],
        "html": b"<html>",
        "locked": locked,
    }
    if fault in contents:
        write("bad.pdf", contents[fault])
    done = command(name, "bad.pdf")
    [line] = done.err.splitlines()
    assert (done.returncode, done.out) == (code, "")
    assert line.startswith("detofu: bad.pdf: ")
    assert message in line


def test_repair_replaces_nothing_unless_forced_and_never_its_input(
    command, write, ledger, ledger_text
):
    source, target = write("in.pdf", ledger.read_bytes()), write("out.pdf", "mine")
    assert command("repair", source, target).returncode == 5
    assert command("repair", source, source, "--force").returncode == 5
    assert command("text", source, "-o", source).returncode == 5
    assert (source.read_bytes(), target.read_text()) == (ledger.read_bytes(), "mine")
    assert command("repair", source, target, "--force").returncode == 0
    assert detofu.extract_text(target, trust_maps=True) == f"{ledger_text}\f"


def test_version_and_shell_completion(command):
    assert command("--version").out.startswith("detofu 0.")
    request = {"_DETOFU_COMPLETE": "bash_complete", "COMP_WORDS": "detofu re", "COMP_CWORD": "1"}
    assert command(env=request).out.split() == ["plain,repair", "plain,review"]


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe otherwise")
@pytest.mark.parametrize(("name", "code"), [("text", 0), ("check", 6)])
def test_a_closed_pipe_is_quiet(write, name, code):
    file, (reader, writer) = write("a.pdf", broken("serif", FIGURES)), os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "detofu", name, file], stdout=writer, stderr=subprocess.PIPE
    )
    assert (done.returncode, done.stderr) == (code, b"")


@pytest.mark.parametrize("revision", [4, 6])
def test_one_password_serves_a_batch(command, write, revision):
    builder, _ = Builder.of("serif", FIGURES)
    locks = [pikepdf.Encryption(owner="öw", user=user, R=revision) for user in ("pä", "")]
    files = [write(f"{n}.pdf", builder.bytes(encryption=e)) for n, e in enumerate([*locks, False])]
    assert command("repair", *files, "--in-place", "--password", "pä").returncode == 0
    done = command("text", *files, "--password", "pä", "--trust-maps")
    assert (done.out, done.err) == (as_read(FIGURES) * 3, "")


def test_a_damaged_page_passes_no_gate(command, write):
    builder = Builder()
    builder.page("").Contents.write(b"not deflated", filter=pikepdf.Name.FlateDecode)
    file = write("a.pdf", builder.bytes(stream_decode_level=pikepdf.StreamDecodeLevel.none))
    assert command("check", file).returncode == command("text", file, "--strict").returncode == 6
    assert detofu.open(file).pages[0].confidence == 0


def test_text_turned_into_outlines_needs_ocr():
    builder = Builder()
    builder.page("0 0 m 1 2 3 4 5 6 c f " * 200)
    document = detofu.open(builder.bytes())
    assert (document.pages[0].confidence, "needs OCR" in document.warnings[0]) == (0, True)


@pytest.mark.parametrize(
    "slip",
    ["text a.pdf -o b.pdf", "glyphs a.pdf -o b.pdf", "repair a.pdf c.pdf --in-place",
     "text a.pdf --corrections c.toml -o c.toml",
     "text a.pdf --corrections c.toml --report c.toml"],
)  # fmt: skip
def test_a_slip_destroys_nothing(command, write, slip):
    files = {"a.pdf": broken("serif", FIGURES), "b.pdf": b"mine", "c.toml": b"version = 1"}
    paths = [write(name, data) for name, data in files.items()]
    assert command(*slip.split()).returncode in (2, 5)
    assert [path.read_bytes() for path in paths] == list(files.values())
