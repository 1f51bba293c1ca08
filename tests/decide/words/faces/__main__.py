"""Cut the faces down to what the tests need.

The reader learnt from the Nastaliq, Myanmar, Lao, Armenian and Georgian faces, and from no other
face of a passage.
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
    "gujarati": ("@expo-google-fonts/hind-vadodara@0.4.1", "*_400Regular.ttf"),
    "gurmukhi": ("@fontsource/mukta-mahee@5.3.0", "*-gurmukhi-400-normal.woff"),
    "odia": ("@fontsource/anek-odia@4.5.6", "*-oriya-400-normal.woff"),
    "kannada": ("@expo-google-fonts/hind-mysuru@0.4.0", "*_400Regular.ttf"),
    "malayalam": ("fonts-smc-gayathri", "Gayathri-Regular.otf"),
    "sinhala": ("@fontsource/yaldevi@5.3.0", "*-sinhala-400-normal.woff"),
    "khmer": ("@expo-google-fonts/hanuman@0.2.3", "*_400Regular.ttf"),
    "myanmar": ("fonts-sil-padauk", "Padauk-Regular.ttf"),
    "lao": ("@expo-google-fonts/phetsarath@0.4.1", "*_400Regular.ttf"),
    "ethiopic": ("fonts-senamirmir-washra", "jiret.ttf"),
    "armenian": ("fonts-noto-core", "NotoSerifArmenian-Regular.ttf"),
    "georgian": ("fonts-noto-core", "NotoSansGeorgian-Regular.ttf"),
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
