"""`scripts.toml` is all that the package knows of the scripts that it reads by words."""

import subprocess
import sys

import pytest

from detofu._scripts.properties import is_read_by_words, is_unspaced
from detofu._scripts.registry import LATIN, scripts


@pytest.mark.parametrize("code", sorted(scripts().keys() - {LATIN}))
def test_an_entry_is_enough_to_send_its_letters_to_the_word_reader(code):
    assert all(map(is_read_by_words, filter(str.isalpha, scripts()[code].letters)))


def test_presentation_forms_and_shared_signs_go_with_their_script():
    assert all(map(is_read_by_words, "\ufefb\ufb2a\u064e\u0640\u0964฿"))


def test_other_scripts_are_not_read_by_words():
    assert not any(map(is_read_by_words, ["", *"aéﬁяΩ’€本あ한Ａ𝑥Ꭰ\ue000"]))


def test_only_some_alphabets_lack_word_spaces():
    assert [char for char in "aกבຂ本" if is_unspaced(char)] == ["ก", "ຂ"]


def test_a_latin_file_loads_neither_the_registry_nor_the_word_reader(ledger):
    script = "import sys, detofu; detofu.extract_text(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, ledger], text=True).split()
    assert "detofu._decide.complex_scripts" in loaded
    unneeded = {"detofu._scripts.registry", "detofu._decide.words", "detofu._classify.words"}
    assert unneeded.isdisjoint(loaded)
