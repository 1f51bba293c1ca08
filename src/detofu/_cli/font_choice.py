"""The fonts that --font means."""

from typing import TYPE_CHECKING

from detofu._io.messages import some
from detofu.errors import UsageError

if TYPE_CHECKING:
    from detofu._decide.decided_fonts import DecidedFont
    from detofu.api import Document

NO_FONT_TO_WRITE = "there is no embedded font to write"


def chosen_fonts(name: str, document: "Document", wanted: str | None) -> dict[int, "DecidedFont"]:
    """By number: the fonts with that name or resource name, or else with it in their name."""
    from detofu.api import analysis_of

    fonts = dict(enumerate(analysis_of(document).fonts, 1))
    if wanted is None:
        return fonts
    as_resource = [page.fonts.get(wanted.removeprefix("/")) for page in document.pages]
    exact = {
        n: font
        for n, font in fonts.items()
        if font.name == wanted or document.fonts[font.index] in as_resource
    }
    if found := exact or {n: f for n, f in fonts.items() if wanted.lower() in f.name.lower()}:
        return found
    names = some([font.name for font in document.fonts]) or "none"
    raise UsageError(f"{name}: no font is called {wanted!r}; it has {names}")
