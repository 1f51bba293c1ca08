import io
import shutil
import string
from itertools import permutations
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from fontTools.ttLib import TTFont

import detofu
from detofu._classify.glyphs import Predictions
from detofu._classify.glyphs.classifier import FOLDER, Recogniser, recogniser
from detofu._pipeline import parse
from detofu._render import draw_glyphs, font_file, glyph_cells
from detofu.errors import ModelError
from detofu.settings import Limits
from tests.builders import broken, healthy
from tests.texts import ENGLISH, JAPANESE, as_read

FACES = Path(__file__).parents[1] / "faces"


def drawings(face, text):
    font = TTFont(FACES / f"{face}.ttf")
    names = [font.getBestCmap()[ord(char)] for char in text]
    codes = [font_file.code(font, name) for name in names]
    pictures, boxes = glyph_cells.draw(font_file.embed(font), codes)
    advances = [font["hmtx"][name][0] / font["head"].unitsPerEm for name in names]
    return pictures, np.column_stack([boxes, advances]).astype(np.float32)


def shapes(text):
    return np.array([recogniser().shapes_of(char)[0] for char in text])


@pytest.fixture
def looks(monkeypatch):
    """How many drawings each call gave the full network."""
    counts, look = [], Recogniser.look

    def counted(self, pictures, geometry):
        counts.append(len(pictures))
        return look(self, pictures, geometry)

    monkeypatch.setattr(Recogniser, "look", counted)
    return counts


@pytest.mark.parametrize("face", ["serif", "mincho", "batang", "hei"])
def test_no_digit_is_confirmed_as_another(face):
    drawn, claimed = map("".join, zip(*permutations(string.digits, 2), strict=True))
    assert recogniser().confirm(*drawings(face, drawn), shapes(claimed)) == {}


@pytest.mark.parametrize(("face", "text"), [("serif", ENGLISH), ("mincho", JAPANESE)])
def test_most_of_a_true_map_is_spared_the_full_network(face, text, looks):
    assert detofu.extract_text(healthy(face, text)) == as_read(text)
    assert sum(looks) < len(set(text)) / 2


def test_most_square_letters_without_a_map_are_spared_the_full_network(looks):
    assert detofu.extract_text(broken("mincho", JAPANESE)) == as_read(JAPANESE)
    assert sum(looks) < len(set(JAPANESE)) / 2


def test_the_quick_network_reads_only_square_letters_and_as_the_full_one_does():
    text = "".join(sorted(set(JAPANESE) - {"\n"}))
    drawn = drawings("mincho", text)
    full, plain = recogniser().look(*drawn), recogniser().plain_square_letters(*drawn)
    assert [each.shapes[0] for each in plain.values()] == [full[row].shapes[0] for row in plain]
    assert recogniser().plain_square_letters(*drawings("serif", "WM%")) == {}


def test_no_answer_depends_on_what_was_asked_before():
    with pikepdf.open(io.BytesIO(healthy("serif", ENGLISH))) as pdf:
        parsed = parse(pdf, [1], Limits())
        drawn = draw_glyphs(parsed.fonts, parsed.glyphs, np.ones(len(parsed.glyphs), bool))
    glyphs = np.flatnonzero(drawn.inked).tolist()
    questions = {
        "likelihood": lambda each: [each.likelihood(glyph, "e") for glyph in glyphs],
        "best": lambda each: list(map(each.best, glyphs)),
        "rare_rival": lambda each: list(map(each.rare_rival, glyphs)),
        "guesses": lambda each: list(map(each.guesses, glyphs)),
    }
    one, other = Predictions(drawn, parsed), Predictions(drawn, parsed)
    forwards = {name: ask(one) for name, ask in questions.items()}
    assert {name: ask(other) for name, ask in reversed(questions.items())} == forwards
    assert not one.geometry.flags.writeable


def test_the_search_finds_what_comparing_with_every_shape_would():
    model = recogniser()
    vectors = np.load(FOLDER / "prototypes.npy") * np.load(FOLDER / "measures.npy")[0]
    for prediction in model.look(*drawings("mincho", JAPANESE.replace("\n", "")[:20])):
        fits = prediction.embedding @ vectors
        assert fits.argmax() in prediction.shapes
        assert np.ptp(fits[prediction.shapes] - prediction.likelihoods) < 0.5


def test_a_drawing_looks_the_same_in_any_batch():
    pictures, geometry = drawings("serif", string.ascii_letters)
    together = Recogniser(FOLDER).look(pictures, geometry)
    for count in range(1, 12):
        last = Recogniser(FOLDER).look(pictures[:count], geometry[:count])[-1]
        assert last.embedding.tolist() == together[count - 1].embedding.tolist()
        assert last[1:] == together[count - 1][1:]


@pytest.mark.parametrize("name", ["network.onnx", "quick.onnx"])
def test_no_sum_of_two_products_overflows_on_a_cpu_without_vnni(name):
    onnx = pytest.importorskip("onnx")
    arrays = map(onnx.numpy_helper.to_array, onnx.load(FOLDER / name).graph.initializer)
    largest = max(np.abs(each.astype(int)).max() for each in arrays if each.dtype == np.int8)
    assert 0 < 2 * 255 * largest < 2**15


def test_a_damaged_network_is_named_when_it_is_first_needed(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "model")
    (folder / "search.onnx").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="reinstall detofu"):
        Recogniser(folder).look(*drawings("serif", "a"))


def test_a_font_that_was_met_in_another_file_is_not_drawn_again(monkeypatch):
    data = broken("serif", ENGLISH)
    first = detofu.extract_text(data)
    monkeypatch.setattr(glyph_cells, "_pages", None)
    assert detofu.extract_text(data) == first == as_read(ENGLISH)


def test_a_glyph_is_drawn_alike_wherever_it_stands_among_the_others():
    text = "agRs7W" * 30
    pictures, geometry = drawings("serif", text)
    for row, char in enumerate(text[:6]):
        [picture], [measures] = drawings("serif", char)
        assert (pictures[row::6] == picture).all()
        assert (geometry[row::6] == measures).all()


def test_the_same_codes_in_another_font_are_drawn_afresh():
    texts = ["Total 1234 due", "Total 5678 due"]
    codes = [{char: code for code, char in enumerate(dict.fromkeys(t), 1)} for t in texts]
    files = [broken("serif", text, codes=each) for text, each in zip(texts, codes, strict=True)]
    assert list(map(detofu.extract_text, files)) == list(map(as_read, texts))
