import json

import pytest
from pikepdf import Name

from tests.builders import Builder, broken, healthy
from tests.texts import FIGURES, JAPANESE, SUNDANESE


def test_a_broken_font_gets_its_verdict_cause_and_sample(command, write):
    done = command(
        "check", write("a.pdf", healthy("serif", FIGURES, but={"9": "7"})).name, "--json"
    )
    found = json.loads(done.out)
    [font] = found["fonts"]
    assert (done.returncode, found["version"], found["file"], found["broken"]) == (
        6,
        1,
        "a.pdf",
        True,
    )
    assert (font["status"], font["kind"], font["encoding"], font["pages"]) == (
        "false map",
        "CID CFF",
        "Identity-H",
        [1],
    )
    assert font["cause"].endswith("7 → 9")
    assert "3,777" in font["before"]
    assert "3,797" in font["after"]


@pytest.mark.parametrize(
    "lies", [{}, {"月": "⽉"}, {"●": "\uf06c"}], ids=["none", "radical", "bullet"]
)
def test_bullets_and_radicals_are_only_notes(command, write, lies):
    done = command("check", write("a.pdf", healthy("mincho", f"●{JAPANESE}", but=lies)))
    assert (done.returncode, "note:" in done.out) == (0, bool(lies))
    assert "the text can be trusted" in done.out


@pytest.mark.parametrize("name", ["check", "fonts", "inspect", "text"])
def test_a_fonts_name_cannot_drive_the_terminal(command, write, name):
    builder, font = Builder.of("serif", FIGURES)
    font.map(builder.pdf, {"9": "7"}).dictionary.BaseFont = Name("/\x1b[2J\nevil")
    done = command(name, write("a.pdf", builder.bytes()))
    assert "\x1b" not in done.out + done.err
    assert "\\x1b[2J\\nevil" in done.out + done.err


def test_no_recovery_is_promised_for_another_script(command, write):
    done = command("check", write("a.pdf", broken("sundanese", SUNDANESE)))
    assert "some of it cannot be recovered" in done.out
    assert "unread, as the shapes are not among the characters" in done.out


def test_trusted_maps_are_not_called_checked(command, write):
    file = write("a.pdf", healthy("serif", FIGURES, but={"9": "7"}))
    assert "its maps were not checked" in command("check", file, "--trust-maps").out


def test_text_that_is_too_small_to_see(command, write):
    builder = Builder()
    builder.page(builder.show(builder.font("serif", "ab"), "ab", size=0))
    assert command("check", write("a.pdf", builder.bytes())).returncode == 0
