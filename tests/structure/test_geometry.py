from types import SimpleNamespace

from detofu._structure.geometry import side_by_side


def grouped(*middles_and_sizes, **options):
    texts = [
        SimpleNamespace(left=left, middle=middle, size=size)
        for left, (middle, size) in enumerate(middles_and_sizes)
    ]
    return [[text.left for text in group] for group in side_by_side(texts, **options)]


def test_a_word_keeps_both_its_superscript_and_its_subscript():
    assert grouped((100, 10), (96.5, 7), (102.5, 7), by_largest=True) == [[0, 1, 2]]


def test_a_title_does_not_gather_the_lines_of_the_column_beside_it():
    assert grouped((100, 20), (95, 8), (105, 8)) == [[0, 1], [2]]
