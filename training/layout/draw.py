"""Draw the truth over generated pages, to check it by eye: `python -m training.layout.draw`."""

from collections import defaultdict
from pathlib import Path

import click
import pypdfium2 as pdfium
from PIL import Image, ImageColor, ImageDraw

from training.layout.truth import Kind, Page, Truth


def draw(truth: Truth, page: Page, scale: float = 1.5) -> Image.Image:
    """Tint each word by its block, and name each block at its first word."""
    with pdfium.PdfDocument(truth.pdf) as pdf:
        picture = pdf[page.index].render(scale=scale).to_pil().convert("RGB")
    pen, boxes = ImageDraw.Draw(picture, "RGBA"), defaultdict(list)
    for word in page.words:
        box = word.left, page.height - word.top, word.right, page.height - word.bottom
        boxes[word.block].append([edge * scale for edge in box])
    for number, words in boxes.items():
        block, colour = (
            truth.blocks[number],
            ImageColor.getrgb(f"hsv({number * 97 % 360},100%,90%)"),
        )
        for box in words:
            pen.rectangle(box, fill=(*colour, 60))
        is_cell = block.kind is Kind.CELL
        name = (
            f"{block.row},{block.column}"
            if is_cell
            else f"{number} {block.kind} {block.level or ''}"
        )
        pen.text((words[0][0], words[0][1] - 9), name, fill="red")
    return picture


@click.command(help="Save a picture of each page of PDF in FOLDER, with its truth drawn over it.")
@click.argument("pdf", type=Path)
@click.argument("folder", type=Path)
def main(pdf: Path, folder: Path) -> None:
    truth = Truth.read(pdf)
    folder.mkdir(parents=True, exist_ok=True)
    for page in truth.pages:
        draw(truth, page).save(folder / f"{pdf.stem}-{page.index + 1}.png")


if __name__ == "__main__":
    main()
