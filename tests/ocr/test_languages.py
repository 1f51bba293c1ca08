import pytest

from detofu._ocr.installation import pack_of
from detofu._ocr.languages import found_packs
from tests.texts import ENGLISH, JAPANESE, RUSSIAN, TRADITIONAL

pytestmark = pytest.mark.usefixtures("tesseract")

GERMAN = "Der Hafen blieb im März drei Tage lang geschlossen, und der Schaden war sehr groß."
PERSIAN = "بندر در ماه گذشته سه روز بسته بود و زیان آن بسیار بزرگ شد"
HINDI = "बंदरगाह मार्च में तीन दिन तक बंद रहा और बहुत नुकसान हुआ"


@pytest.mark.parametrize(
    ("text", "packs"),
    [
        (JAPANESE, {"jpn"}),
        (TRADITIONAL, {"chi_tra"}),
        (GERMAN, {"deu"}),
        (PERSIAN, {"fas"}),
        (HINDI, {"hin"}),
        (f"{RUSSIAN}\n{ENGLISH}", {"rus", "eng"}),
        ("Seite 12", {"eng"}),
    ],
)
def test_the_packs_for_a_text(text, packs):
    assert set(found_packs(text.splitlines() * 3)) == packs


def test_a_pack_is_named_by_a_tag_or_by_itself():
    tags = ["de-AT", "deu", "zh-Hant-HK", "chi_sim", "sr-Latn", "osd"]
    assert list(map(pack_of, tags)) == ["deu", "deu", "chi_tra", "chi_sim", "srp_latn", None]
