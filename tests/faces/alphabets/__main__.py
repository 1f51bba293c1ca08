"""Cut open faces down to the first letters of their scripts: `python -m tests.faces.alphabets`."""

import sys
import unicodedata
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.unicodedata import script, script_code

from training import sources

HERE, WORK = Path(__file__).parent, Path(sys.argv[1] if sys.argv[1:] else "build").resolve()
SCRIPTS = "Cherokee Coptic Deseret Kannada Lisu Lycian Syriac Thaana Tifinagh Tirhuta".split()
MOST_LETTERS = 60


def cut(package, file, name, choose):
    font = TTFont(next(sources.debian(package, WORK).rglob(file)), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=[], name_IDs=["*"]))
    cutter.populate(text=" " + "".join(choose(map(chr, sorted(font.getBestCmap())))))
    cutter.subset(font)
    font.save(HERE / f"{name.lower()}.ttf")


def letters_of(name):
    def choose(chars):
        letters = (char for char in chars if unicodedata.category(char) in ("Lo", "Ll"))
        whole = (char for char in letters if unicodedata.normalize("NFKD", char) == char)
        return [char for char in whole if script(char) == script_code(name)][:MOST_LETTERS]

    return choose


for name in SCRIPTS:
    cut("fonts-noto-core", f"NotoSans{name}-Regular.ttf", name, letters_of(name))
cut("fonts-noto-core", "NotoSans-Regular.ttf", "Latin", lambda c: [*letters_of("Latin")(c), "ɓ"])
cut("fonts-noto-core", "NotoSansSymbols-Regular.ttf", "enclosed", lambda _: "⓪①②③ⓃⓄⓅ⓿❶❷")
