"""A program written for the first release keeps working. The surface may only grow."""

import json
from pathlib import Path

import pikepdf
import pytest

from tests.builders import Builder, broken, healthy
from tests.released.surface import PARTS
from tests.texts import FIGURES

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_bytes())


def breaks(old, new, path=""):
    if not isinstance(old, dict) or not isinstance(new, dict):
        return [] if old == new else [f"{path}: {old!r} has become {new!r}"]
    found = [f"{path}/{key} is gone" for key in old if key not in new]
    if path.endswith("/parameters"):
        found += [f"{path}/{k} is new and required" for k in new.keys() - old if new[k]["required"]]
    shared = (key for key in old if key in new)
    return found + [line for k in shared for line in breaks(old[k], new[k], f"{path}/{k}")]


@pytest.mark.parametrize("part", PARTS)
def test_nothing_that_was_released_is_gone_or_changed(part):
    assert breaks(RELEASED[part], PARTS[part]()) == []


def test_a_break_is_noticed():
    old = {"f": {"parameters": {"a": {"place": 0}}}, "g": {}}
    new = {"f": {"parameters": {"b": {"required": True}, "a": {"place": 1}}}}
    assert breaks(old, new) == [
        "/g is gone",
        "/f/parameters/b is new and required",
        "/f/parameters/a/place: 0 has become 1",
    ]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("check sound.pdf", 0),
        ("text sound.pdf --pages 2", 2),
        ("text missing.pdf", 3),
        ("text locked.pdf", 4),
        ("repair broken.pdf sound.pdf", 5),
        ("check broken.pdf", 6),
        ("text broken.pdf --strict --min-confidence 1", 6),
    ],
)
def test_exit_codes(command, write, line, code):
    lock = pikepdf.Encryption(owner="o", user="u")
    write("sound.pdf", healthy("serif", FIGURES))
    write("broken.pdf", broken("serif", FIGURES))
    write("locked.pdf", Builder.of("serif", "a")[0].bytes(encryption=lock))
    assert command(*line.split()).returncode == code
