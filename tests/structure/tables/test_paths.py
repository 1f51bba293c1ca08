from dataclasses import replace

import numpy as np
import pikepdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pikepdf import Dictionary, Name

from detofu._content.content import ContentContext
from detofu._content.pages import parse_pages
from detofu._content.paths import painted_paths
from detofu._content.rules import ruling
from detofu._fonts import FontTable
from detofu._io.limits import PastLimitError
from detofu._pdf.objects import EVERYWHERE
from detofu.settings import Limits
from tests.builders import Builder


def read(pdf, page, **limits):
    return painted_paths(page.obj, ContentContext(pdf, FontTable(pdf, 1), Limits(**limits)))


def paths_of(content, builder=None):
    builder = builder or Builder()
    return read(builder.pdf, builder.page(content))


def test_segments_keep_their_curves_and_subpaths():
    paths = paths_of(
        "0 0 m 1 0 l 2 0 3 1 3 2 c 3 3 2 4 v 1 4 0 3 y h 10 10 2 1 re f* 5 5 m 6 6 l S"
    )
    assert paths.points[:5].tolist() == [
        [0, 0, 1, 1],
        [1, 2, 3 + 1j, 3 + 2j],
        [3 + 2j, 3 + 2j, 3 + 3j, 2 + 4j],
        [2 + 4j, 1 + 4j, 3j, 3j],
        [3j, 3j, 0, 0],
    ]
    assert paths.points[5:9, 3].tolist() == [12 + 10j, 12 + 11j, 10 + 11j, 10 + 10j]
    assert np.flatnonzero(paths.curved).tolist() == [1, 2, 3]
    assert paths.subpaths.tolist() == [0] * 5 + [1] * 4 + [2]
    assert paths.owners.tolist() == [0] * 9 + [1]
    assert paths.filled.tolist() == paths.even_odd.tolist() == [True, False]
    assert paths.stroked.tolist() == [False, True]


def test_a_form_is_placed_by_its_matrix_and_clipped_to_its_box():
    builder = Builder()
    form = builder.form("1 0 0 rg 0 0 m 1 0 l 1 1 l b", Matrix=[2, 0, 0, 2, 0, 0])
    paths = paths_of(f"q 1 0 0 1 10 20 cm 3 w {form} Do Q 0 0 m 1 0 l B", builder)
    assert paths.points[:, 3].tolist() == [12 + 20j, 12 + 22j, 10 + 20j, 1]
    assert paths.widths.tolist() == [6, 1]
    assert paths.fills.tolist() == [[1, 0, 0], [0, 0, 0]]
    assert paths.clips.tolist() == [[10, 20, 1210, 1620], list(EVERYWHERE)]


def test_clipping_paths_add_up_and_are_not_painted():
    paths = paths_of("0 0 9 9 re W n q 5 5 9 9 re W* n 0 0 1 1 re f Q 0 0 1 1 re f")
    assert paths.clips.tolist() == [[5, 5, 9, 9], [0, 0, 9, 9]]


@pytest.mark.parametrize(
    ("colour", "seen"),
    [
        ("1 g", [1, 1, 1]),
        ("0 0 0 0 k", [1, 1, 1]),
        ("1 0 0 .25 k", [0, 0.75, 0.75]),
        ("/DeviceRGB cs 0 1 0 sc", [0, 1, 0]),
        ("/Profile cs 1 1 0 scn", [1, 1, 0]),
        ("/Spot cs 0 scn", [1, 1, 1]),
        ("/Pattern cs /P1 scn", [0.5, 0.5, 0.5]),
        ("/Faint gs 1 G", [0.75, 0.75, 0.75]),
    ],
)
def test_colours_are_as_seen_on_white_paper(colour, seen):
    builder = Builder()
    builder.resources.ExtGState = Dictionary(Faint=Dictionary(ca=0.25))
    builder.resources.ColorSpace = Dictionary(
        Profile=[Name.ICCBased, builder.pdf.make_stream(b"", N=3)],
        Spot=[Name.Separation, Name.Gold, Name.DeviceGray, Dictionary()],
    )
    assert paths_of(f"{colour} 0 0 1 1 re f", builder).fills[0] == pytest.approx(seen)


def test_forms_that_multiply_are_refused():
    builder = Builder()
    form = builder.form("0 0 1 1 re f")
    for _ in range(9):
        form = builder.form(f"{form} Do " * 10)
    with pytest.raises(PastLimitError, match="too many paths"):
        read(builder.pdf, builder.page(f"{form} Do"), characters=100_000)


WORDS = "q Q cm m l c v y h re W n f S s b gs cs scn k w Do /X0 0 1 -7.5 999999999 (a)".split()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=40))
def test_any_content_gives_finite_paths(words):
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page()
        page.Contents = pdf.make_stream(" ".join(words).encode())
        paths = read(pdf, page)
    assert np.isfinite(paths.points).all()
    assert set(paths.owners.tolist()) == set(range(len(paths.filled)))


@pytest.mark.parametrize(
    ("content", "is_read_again"),
    [
        ("", False),
        ("0.9 g 10 10 200 20 re f 0 g 10 30 200 0.75 re f 1 g 50 5 9 40 re f", False),
        ("0.749999 0 0 0.749999 0 0 cm 0 0 150 90 re W n 57 57 200 1 re f", False),
        ("10 10 200 20 re S", True),
        ("10 10 200 20 re 12 12 196 16 re f*", True),
        ("10 10 m 90 10 l 90 50 l f", True),
    ],
)
def test_only_shapes_other_than_filled_rectangles_need_a_second_reading(content, is_read_again):
    builder = Builder()
    paths = paths_of(content, builder)
    [marks] = parse_pages(builder.pdf, [1], Limits()).document.pages
    assert (marks.rectangles is None) == is_read_again
    from_paths = ruling(replace(marks, rectangles=None), lambda: paths)
    assert ruling(marks, lambda: paths).edges.tolist() == from_paths.edges.tolist()
