"""A block while it is being worked out."""

from dataclasses import dataclass

from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.text_lines import TextLine, usual_size
from detofu._structure.whole_tables import PlacedTable
from detofu.blocks import BlockKind


@dataclass(eq=False)
class DraftBlock:
    """A block whose kind, level and continuation are still being worked out."""

    kind: BlockKind
    paragraphs: list[Paragraph]  # one for each column that the block runs through
    table: PlacedTable | None = None
    level: int = 0
    continuation: "DraftBlock | None" = None  # the rest of the block, on the next page

    @classmethod
    def of(cls, part: Paragraph | PlacedTable) -> "DraftBlock":
        if isinstance(part, Paragraph):
            return cls(BlockKind.PARAGRAPH, [part])
        return cls(BlockKind.TABLE, [], part)

    @property
    def lines(self) -> list[TextLine]:
        if len(self.paragraphs) == 1:
            return self.paragraphs[0].lines
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    @property
    def size(self) -> float:
        return usual_size(self.lines)
