"""A block while it is being worked out."""

from dataclasses import dataclass

from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.lines import Line, usual_size
from detofu._structure.tables import PageTable
from detofu.blocks import BlockKind


@dataclass(eq=False)
class Draft:
    kind: BlockKind
    paragraphs: list[Paragraph]  # several, if it runs through several columns
    table: PageTable | None = None
    level: int = 0
    sequel: "Draft | None" = None  # its rest, on the next page

    @classmethod
    def of(cls, part: Paragraph | PageTable) -> "Draft":
        if isinstance(part, Paragraph):
            return cls(BlockKind.PARAGRAPH, [part])
        return cls(BlockKind.TABLE, [], part)

    @property
    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    @property
    def size(self) -> float:
        return usual_size(self.lines)
