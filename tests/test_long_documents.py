"""What keeps the memory of a long document low must not change any value."""

import io
import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest

import detofu
from detofu._cli.batch.receipts import digest
from detofu._decide.glyphs.evidence import context
from detofu._io import files
from detofu._io.deflated import Deflated
from detofu._values import runs
from detofu._values.runs import Packable
from detofu.api import analysis_of
from tests.builders import broken
from tests.texts import ENGLISH


@dataclass(frozen=True)
class Table(Packable):
    places: np.ndarray
    directions: np.ndarray


@pytest.fixture
def table():
    # Both zeros, which are equal but have opposite angles.
    directions = np.array([1, complex(-1, 0.0), complex(-1, -0.0), np.nan], np.complex64)
    return Table(np.arange(4000, dtype=np.int16), directions.repeat(1000))


def test_a_packed_table_is_smaller_and_has_the_same_bits(table):
    stored = pickle.dumps(table.packed())
    assert len(stored) < len(pickle.dumps(table)) / 4
    for packed in (pickle.loads(stored), replace(table.packed()), table.packed().packed()):
        assert packed.places.tobytes() == table.places.tobytes()
        assert packed.directions.tobytes() == table.directions.tobytes()
        assert not hasattr(packed, "direction")


@pytest.mark.parametrize("kind", [np.complex64, np.complex128])
@pytest.mark.parametrize("direction", [1, -1j])
def test_the_points_of_lines_are_packed_in_either_direction(kind, direction):
    points = (np.arange(4000) * 0.1 + 1j * np.arange(40).repeat(100)) * direction
    table = Table(points.astype(kind), np.zeros(0))
    stored = pickle.dumps(table.packed())
    assert len(stored) < 0.6 * len(pickle.dumps(table))
    assert pickle.loads(stored).places.tobytes() == table.places.tobytes()


def test_packed_pages_give_the_same_results(monkeypatch):
    def read():
        document = detofu.open(data)
        views = document.extract_text(markdown=True), document.pages[0].chars
        return analysis_of(document).pages[0], views

    data = broken("serif", ENGLISH)
    _, plain = read()
    monkeypatch.setattr(runs, "_ROWS_LEFT_PLAIN", 0)
    monkeypatch.setattr(runs, "_FEWEST_ROWS", 1)
    page, packed = read()
    assert "forward" not in vars(page.marks)
    assert "heads" not in vars(page.flow)
    assert packed == plain


def test_the_text_around_a_glyph_is_sampled_alike_in_parts(monkeypatch):
    def sample():
        text = context.Surroundings(sequence, letters)
        text.watch([0, 3])
        return text.places(0, letters), text.places(3, letters)

    letters = list("abcdefgh")
    sequence = np.random.default_rng(0).integers(-1, len(letters), 2000, np.int32)
    whole = sample()
    monkeypatch.setattr(context, "_PLACES_AT_ONCE", 77)
    assert sample() == whole
    assert len(set(whole[0])) > 20


def test_a_deflated_result_is_written_and_digested_as_its_bytes_are(tmp_path):
    pieces = [b"[", b"", b"0, " * 10_000, b"1]"]
    result, whole, stream = Deflated(iter(pieces)), b"".join(pieces), io.BytesIO()
    files.write_all(stream, result)
    files.write_together({tmp_path / "a.json": result})
    assert stream.getvalue() == (tmp_path / "a.json").read_bytes() == whole
    assert digest(result) == digest(whole)
