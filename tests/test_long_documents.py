"""What keeps the memory of a long document low must not change any value."""

import io
import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest

from detofu._cli.batch.receipts import digest
from detofu._io import files
from detofu._io.deflated import Deflated
from detofu._values.runs import Packable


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


def test_a_deflated_result_is_written_and_digested_as_its_bytes_are(tmp_path):
    pieces = [b"[", b"", b"0, " * 10_000, b"1]"]
    result, whole, stream = Deflated(iter(pieces)), b"".join(pieces), io.BytesIO()
    files.write_all(stream, result)
    files.write_together({tmp_path / "a.json": result})
    assert stream.getvalue() == (tmp_path / "a.json").read_bytes() == whole
    assert digest(result) == digest(whole)
