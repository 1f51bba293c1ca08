// The grid of questions. Only the tiles in view exist, so thousands cost no more than fifty.

import { $, element } from "dom";
import { picture } from "drawing";
import { visible } from "wording";

const [PITCH_X, PITCH_Y] = ["--pitch-x", "--pitch-y"]
  .map((name) => parseFloat(getComputedStyle($("tiles")).getPropertyValue(name)));

const columns = () => Math.max(Math.floor($("scroller").clientWidth / PITCH_X), 1);
const topOf = (index) => Math.floor(index / columns()) * PITCH_Y;

export const tilesInView = () => columns() * Math.max(Math.floor($("scroller").clientHeight / PITCH_Y), 1);

function tile(question, index, isCurrent) {
  const state = question.isOpen ? "doubtful" : question.isAnswered || question.isCorrected ? "done" : "";
  const made = element("button", { class: `tile ${question.isWord ? "word" : "glyph"} ${state}`, tabindex: -1, "data-index": index },
    picture(question), element("span", { dir: question.direction }, question.isUnknown ? "?" : visible(question.text)));
  made.style.left = `${(index % columns()) * PITCH_X}px`;
  made.style.top = `${topOf(index)}px`;
  if (isCurrent) made.setAttribute("aria-current", "true");
  return made;
}

export function showTiles(listed, current) {
  $("tiles").style.height = `${Math.ceil(listed.length / columns()) * PITCH_Y}px`;
  const { scrollTop, clientHeight } = $("scroller");
  const first = Math.floor(scrollTop / PITCH_Y) * columns();
  const end = Math.ceil((scrollTop + clientHeight) / PITCH_Y) * columns();
  $("tiles").replaceChildren(...listed.slice(first, end)
    .map((question, offset) => tile(question, first + offset, question === current)));
}

export function scrollToTile(index) {
  const scroller = $("scroller"), top = topOf(index);
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + PITCH_Y - scroller.clientHeight));
}

export function onTileClicked(action) {
  $("tiles").addEventListener("click", (event) => {
    const clicked = event.target.closest(".tile");
    if (clicked) action(Number(clicked.dataset.index));
  });
}
