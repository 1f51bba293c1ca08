"""Cut the test faces down from held-out families to the characters that the tests mention.

Run `python -m tests.faces` after using a new character. It downloads what training does.
"""

import string
import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from training import sources

HERE, WORK = Path(__file__).parent, Path(sys.argv[1] if sys.argv[1:] else "build").resolve()
SOURCES = {
    "mincho": ("fonts-morisawa-bizud-mincho", "BIZUDMincho-Regular.ttf"),
    "hei": ("fonts-wqy-microhei", "wqy-microhei.ttc"),
    "batang": ("@expo-google-fonts/gowun-batang@0.4.1", "GowunBatang_400Regular.ttf"),
    "serif": ("@expo-google-fonts/literata@0.4.3", "Literata_400Regular.ttf"),
    "georgian": ("fonts-noto-core", "NotoSansGeorgian-Regular.ttf"),
    "sundanese": ("fonts-noto-core", "NotoSansSundanese-Regular.ttf"),
}

mentioned = "".join(path.read_text("utf-8") for path in HERE.parent.rglob("*.py"))
for name, (package, file) in SOURCES.items():
    fetch = sources.npm if package.startswith("@") else sources.debian
    font = TTFont(next(fetch(package, WORK).rglob(file)), fontNumber=0, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=[], name_IDs=["*"]))
    cutter.populate(text=mentioned + string.printable)
    cutter.subset(font)
    font.save(HERE / f"{name}.ttf")
