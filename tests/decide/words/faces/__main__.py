"""Cut the faces down to what the tests need. Of the passages' faces, the reader saw only Nastaliq.

Run `python -m tests.decide.words.faces` after using a new letter. It downloads as training does.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from tests.decide.words.alphabets import ALPHABETS
from tests.decide.words.passages import FACES, PASSAGES
from training import sources

WORK = Path(sys.argv[1] if sys.argv[1:] else "build").resolve()
SOURCES = {
    "arabic": ("fonts-sil-harmattan", "Harmattan-Regular.ttf"),
    "hebrew": ("@expo-google-fonts/ibm-plex-sans-hebrew@0.4.1", "*_400Regular.ttf"),
    "devanagari": ("@fontsource/martel@5.3.0", "*-devanagari-400-normal.woff"),
    "bengali": ("@expo-google-fonts/mina@0.4.1", "*_400Regular.ttf"),
    "tamil": ("fonts-meera-inimai", "*.ttf"),
    "telugu": ("fonts-teluguvijayam", "Mandali-Regular.ttf"),
    "thai": ("@expo-google-fonts/noto-sans-thai-looped@0.4.2", "*_400Regular.ttf"),
    "tibetan": ("@expo-google-fonts/uchen@0.4.1", "*_400Regular.ttf"),
    "nastaliq": ("fonts-noto-core", "NotoNastaliqUrdu-Regular.ttf"),
} | {name: ("fonts-noto-core", file) for name, (file, _) in ALPHABETS.items()}
NOTICES = [0, 13, 14]  # the copyright and the licence; a subset may not bear a reserved name

for name, (package, file) in SOURCES.items():
    fetch = sources.npm if package.startswith("@") else sources.debian
    font = TTFont(next(fetch(package, WORK).rglob(file)), recalcTimestamp=False)
    options = subset.Options(hinting=False, name_IDs=NOTICES)
    options.drop_tables += ["Silf", "Glat", "Gloc", "Feat", "Sill"]
    cutter = subset.Subsetter(options)
    text = "".join(text for face, text in PASSAGES.values() if face == name)
    text += ALPHABETS[name][1] + " " if name in ALPHABETS else ""
    cutter.populate(text=text + "\u200d\u0640\u0e4d\u0e32")
    cutter.subset(font)
    font.flavor = None
    font.save(FACES / f"{name}.ttf")
