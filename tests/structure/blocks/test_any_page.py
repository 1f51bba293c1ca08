from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.structure.blocks.compositor import HARBOUR, SURVEY, Compositor

SCRAPS = ["-", "•", "1.", "(a)", "7", "co-", "\u00ad", "\u200b", "\u3000", "ふりがな", "가", "שלום"]
LINES = st.tuples(
    st.sampled_from([*SURVEY, *HARBOUR, *SCRAPS, "Figure 1", "...... 4"]),
    st.sampled_from([20, 32, 310]),
    st.sampled_from([1, 5, 10, 10, 24]),
    st.sampled_from([0, 0, 8, 300]),
)


def letters(text):
    return Counter(filter(str.isalnum, text))


@settings(max_examples=25)
@given(st.lists(st.lists(LINES, max_size=10), min_size=1, max_size=2))
def test_blocks_hold_every_letter_of_their_page(pages):
    typeset = Compositor()
    for lines in pages:
        for text, x, size, space in lines:
            typeset.lines([text], x, size=size, space=space)
        typeset.new_page()
    document = typeset.open()
    for page in document.pages:
        assert letters("".join(block.text for block in page.blocks)) == letters(page.text)
    assert document.extract_text(paragraphs=True).count("\f") == len(document.pages)
    assert letters(typeset.markdown()) == letters(document.extract_text(paragraphs=True))
