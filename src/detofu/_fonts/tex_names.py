"""The glyph names of TeX's mathematical fonts, which the Adobe Glyph List lacks.

Extractors return such a glyph's raw code, such as 0 for a prime. Its shape is not enough either,
since ⊏ looks like ㄈ.
"""

import io
import re

_DELIMITERS = {
    "parenleft": "(", "parenright": ")", "bracketleft": "[", "bracketright": "]",
    "braceleft": "{", "braceright": "}", "angbracketleft": "〈", "angbracketright": "〉",
    "floorleft": "⌊", "floorright": "⌋", "ceilingleft": "⌈", "ceilingright": "⌉",
    "slash": "/", "backslash": "\\", "radical": "√",
}  # fmt: skip
_OPERATORS = {
    "summation": "∑", "product": "∏", "coproduct": "∐", "integral": "∫", "contintegral": "∮",
    "union": "⋃", "intersection": "⋂", "unionmulti": "⨄", "unionsq": "⨆", "logicaland": "⋀",
    "logicalor": "⋁", "circledot": "⨀", "circleplus": "⨁", "circlemultiply": "⨂",
}  # fmt: skip
_PIECES = {
    "parenlefttp": "⎛", "parenleftex": "⎜", "parenleftbt": "⎝",
    "parenrighttp": "⎞", "parenrightex": "⎟", "parenrightbt": "⎠",
    "bracketlefttp": "⎡", "bracketleftex": "⎢", "bracketleftbt": "⎣",
    "bracketrighttp": "⎤", "bracketrightex": "⎥", "bracketrightbt": "⎦",
    "bracelefttp": "⎧", "braceleftmid": "⎨", "braceleftbt": "⎩", "braceex": "⎪",
    "bracerighttp": "⎫", "bracerightmid": "⎬", "bracerightbt": "⎭",
}  # fmt: skip
_SIGNS = {
    # Computer Modern
    "prime": "′", "dotlessj": "ȷ", "bardbl": "‖", "Rfractur": "ℜ", "Ifractur": "ℑ",
    "lscript": "ℓ", "epsilon1": "ϵ", "pi1": "ϖ", "rho1": "ϱ", "flat": "♭",
    "natural": "♮", "sharp": "♯",
    "lessmuch": "≪", "greatermuch": "≫", "follows": "≻", "precedesequal": "⪯",
    "followsequal": "⪰", "similarequal": "≃", "equivasymptotic": "≍", "owner": "∋",
    "subsetsqequal": "⊑", "supersetsqequal": "⊒", "unionsq": "⊔", "intersectionsq": "⊓",
    "unionmulti": "⊎", "coproduct": "⨿", "wreathproduct": "≀", "latticetop": "⊤",
    "turnstileleft": "⊢", "turnstileright": "⊣", "circleminus": "⊖", "circledivide": "⊘",
    "circledot": "⊙", "diamondmath": "⋄", "triangle": "△", "triangleinv": "▽",
    "arrownortheast": "↗", "arrowsoutheast": "↘", "arrownorthwest": "↖", "arrowsouthwest": "↙",
    "arrowbothv": "↕", "arrowdblbothv": "⇕", "arrowlefttophalf": "↼", "arrowleftbothalf": "↽",
    "arrowrighttophalf": "⇀", "arrowrightbothalf": "⇁", "slurbelow": "⌣", "slurabove": "⌢",
    # The American Mathematical Society's symbols
    "squareimage": "⊏", "squareoriginal": "⊐", "squareplus": "⊞", "squareminus": "⊟",
    "squaremultiply": "⊠", "squaredot": "⊡", "lessorequalslant": "⩽", "greaterorequalslant": "⩾",
    "lessdblequal": "≦", "greaterdblequal": "≧", "lessorsimilar": "≲", "greaterorsimilar": "≳",
    "lessorapproxeql": "⪅", "greaterorapproxeql": "⪆", "equalorless": "⪕", "equalorgreater": "⪖",
    "precedesorcurly": "≼", "followsorcurly": "≽",
    "defines": "≜", "forces": "⊩", "satisfies": "⊨", "complement": "∁", "measuredangle": "∡",
    "rightanglenw": "⌜", "rightanglene": "⌝", "rightanglesw": "⌞", "rightanglese": "⌟",
    "planckover2pi1": "ℏ", "multicloseleft": "⋉", "multicloseright": "⋊",
}  # fmt: skip
TEXTS = (
    {
        name + size: text
        for name, text in _DELIMITERS.items()
        for size in ("big", "Big", "bigg", "Bigg")
    }
    | {name + size: text for name, text in _OPERATORS.items() for size in ("text", "display")}
    | {
        name: text
        for name, text in _DELIMITERS.items()
        if name.startswith(("ang", "floor", "ceil"))
    }
    | _PIECES
    | _SIGNS
)

_TYPE_1_ENTRY = re.compile(rb"dup\s+(\d{1,3})\s*/([\w.]+)\s+put")
_CODES = 256


def built_in_names(program: bytes, is_compact: bool) -> dict[bytes, str]:
    """The encoding of a Type 1 font program (ISO 32000-1, 9.6.6.2), if it has TeX's names."""
    if is_compact:
        names = _compact_encoding(program)
    else:
        entries = _TYPE_1_ENTRY.findall(program.partition(b"eexec")[0])
        names = {int(code): name.decode() for code, name in entries}
    if TEXTS.keys().isdisjoint(names.values()):
        return {}
    return {bytes([code]): name for code, name in names.items() if code < _CODES}


def _compact_encoding(program: bytes) -> dict[int, str]:
    from fontTools.cffLib import CFFFontSet

    fonts = CFFFontSet()
    try:
        fonts.decompile(io.BytesIO(program), None)
        encoding = fonts[0].Encoding
    except Exception:  # noqa: BLE001 (fontTools may raise anything for a damaged table)
        return {}
    return dict(enumerate(encoding)) if isinstance(encoding, list) else {}
