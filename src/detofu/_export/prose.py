"""Write blocks as running text: plain paragraphs, or Markdown."""

from detofu._export.markdown import markdown
from detofu._structure.blocks import BlockLayout, StyledBlock
from detofu.blocks import BlockKind

_LEFT_OUT = (BlockKind.RUNNING_HEAD, BlockKind.PAGE_NUMBER, BlockKind.FURIGANA, BlockKind.WATERMARK)


def page_prose(layout: BlockLayout, number: int, as_markdown: bool) -> str:
    """The text that stands on one page, even where a paragraph begins or ends on another."""
    return _written(layout.on_page(number), as_markdown)


def document_prose(layout: BlockLayout, as_markdown: bool) -> str:
    """The text of all pages. A paragraph stands, whole, on the page where it begins."""
    pages = [layout.beginning_on(number) for number in layout.page_numbers]
    if as_markdown:  # Markdown gets no form feeds: one before a heading would make it plain text.
        return _written([block for blocks in pages for block in blocks], as_markdown)
    *others, last = [_written(blocks, as_markdown) for blocks in pages] or [""]
    return "".join(f"{text}\n\f" if text else "\f" for text in others) + f"{last}\f"


def _written(blocks: list[StyledBlock], as_markdown: bool) -> str:
    body = [styled for styled in blocks if styled.block.kind not in _LEFT_OUT]
    texts = markdown(body) if as_markdown else (styled.text.plain() for styled in body)
    return "\n".join(f"{text}\n" for text in texts if text)
