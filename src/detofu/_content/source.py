"""One content stream, with all that its names and its marked content refer to."""

from dataclasses import dataclass, field

import pikepdf
from pikepdf import Name

from detofu._content.tokens import Tokens
from detofu._pdf import objects, syntax
from detofu._pdf.handles import Resources
from detofu._values import Ints


@dataclass(frozen=True)
class Source:
    streams: tuple[pikepdf.Object, ...]
    resources: Resources
    tokens: Tokens
    piece_places: Ints
    actual_text_by_mcid: dict[int, pikepdf.Object] = field(
        default_factory=dict
    )  # structure elements, by MCID

    def named(self, kind: Name, token: bytes) -> pikepdf.Object | None:
        return objects.resource(self.resources, kind, syntax.name(token))
