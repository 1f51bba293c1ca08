"""The open fonts of generated pages, and a rough measure of text in them."""

import unicodedata
from pathlib import Path

from training import sources

_PACKAGES = """liberation2 crosextra-carlito crosextra-caladea open-sans lato paratype sil-charis
    roboto-unhinted go dejavu-core ipaexfont-gothic ipaexfont-mincho wqy-microhei arphic-gbsn00lp
    nanum hosny-amiri""".split()

# The families for each language, and then those that are held out.
_LATIN = (
    "Liberation Serif,Liberation Serif,Liberation Sans,Liberation Sans,Carlito,Carlito,Open Sans,"
    "Charis SIL,Roboto,Roboto Condensed,PT Serif,DejaVu Sans",
    "Caladea,Lato,PT Sans",
)
_FAMILIES = {
    "ru": ("Liberation Serif,Liberation Sans,Carlito,PT Serif,Roboto", "Lato,PT Sans"),
    "vi": ("Liberation Serif,Liberation Sans,Roboto", "Lato"),
    "ja": ("IPAexMincho,IPAexGothic", ""),
    "zh": ("AR PL SungtiL GB,WenQuanYi Micro Hei", ""),
    "ko": ("NanumGothic,NanumMyeongjo", "NanumBarunGothic"),
    "ar": ("Amiri,DejaVu Sans", ""),
    "fa": ("Amiri,DejaVu Sans", ""),
}
MONOSPACED = ("Liberation Mono", "DejaVu Sans Mono", "Go Mono", "PT Mono")
SANS_SERIF = ("Liberation Sans", "Carlito", "Open Sans", "Roboto", "Roboto Condensed")
SANS_SERIF += ("DejaVu Sans", "Lato", "PT Sans")
_DIGIT_EMS = {
    "Liberation Serif": 0.5, "Carlito": 0.51, "Roboto Condensed": 0.5, "Caladea": 0.54,
    "DejaVu Sans": 0.64, "IPAexMincho": 0.63, "IPAexGothic": 0.63, "NanumGothic": 0.61,
    "Liberation Sans": 0.56,
}  # fmt: skip


def families(language: str, held_out: bool) -> list[str]:
    seen, unseen = _FAMILIES.get(language, _LATIN)
    return (unseen if held_out and unseen else seen).split(",")


def text_width(text: str, font: str, size: float) -> float:
    digit = _DIGIT_EMS.get(font, 0.59)

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "△▲○※—…①":
            return 1
        if character in "iljtfr.,:;()-/ \xa0'’":
            return digit * 0.58
        if character in "mwMW%":
            return digit * 1.65
        return digit * (1.35 if character.isupper() else 1 if character.isascii() else 1.08)

    return size * sum(map(ems, text))


def fetch(work: Path) -> list[Path]:
    """Unpack the fonts, and return their folders."""
    return [sources.debian(f"fonts-{name}", work) / "usr/share/fonts" for name in _PACKAGES]


def fontconfig(work: Path) -> Path:
    """Write a Fontconfig file that offers these fonts alone, so that none need be installed."""
    folders = "".join(f"<dir>{folder}</dir>" for folder in fetch(work))
    rules = "<include ignore_missing='yes'>/etc/fonts/conf.d/90-synthetic.conf</include>"
    path = work / "fonts.conf"
    path.write_text(f"<fontconfig>{folders}{rules}<cachedir>{work}/fonts</cachedir></fontconfig>")
    return path
