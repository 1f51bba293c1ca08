// Draw glyphs and words as SVG, from the PDF's own outlines.

import { data } from "data";
import { shape } from "dom";
import { clusterOf, glyphOf, lineOf, marksOfWord, placeOf } from "text";

const UNITS = 1000; // of an outline, to the em
const ASCENT = 0.88, DESCENT = 0.12, PORTRAIT_SIDE = 1.4, MARGIN = 0.15; // ems
const PIXELS_PER_EM = 24;
const MOST_MARKS_IN_A_PICTURE = 80;

function ink(number) {
  const { outline, text } = data.glyphs[number];
  if (outline === null) return shape("text", { class: "substitute", transform: "scale(.01 -.01)", "font-size": 100 }, text);
  return shape("path", { d: data.outlines[outline], transform: `scale(${1 / UNITS})` });
}

function emBox(number, attributes) {
  return shape("rect", { x: 0, y: -DESCENT, width: data.glyphs[number].advance, height: ASCENT + DESCENT, ...attributes });
}

// Every portrait shows the same square, so that a glyph's size and place are plain.
function portrait(number, withGuides) {
  const { advance } = data.glyphs[number], side = Math.max(PORTRAIT_SIDE, advance + 2 * MARGIN);
  const guides = [emBox(number, { class: "guide" }), shape("path", { class: "guide", d: `M0 0H${advance}` })];
  const viewBox = [(advance - side) / 2, (DESCENT - ASCENT - side) / 2, side, side].join(" ");
  return shape("svg", { viewBox }, shape("g", { transform: "scale(1 -1)" }, ...(withGuides ? guides : []), ink(number)));
}

// The picture of a question's glyph or word.
export function picture(question, { withGuides = false } = {}) {
  if (!question.isWord) return portrait(question.numbers[0], withGuides);
  const marks = marksOfWord(question.word).slice(0, MOST_MARKS_IN_A_PICTURE);
  return drawnMarks(marks, [], viewAround(marks[0], lineOf(marks[0])));
}

// Returns a function that gives each mark's matrix in a view with the chosen mark's origin and em.
// A line that is rotated on the page is turned upright.
export function viewAround(chosen, line) {
  const { c, d, e, f } = placeOf(chosen), em = Math.hypot(c, d) || 1;
  const turn = (line.direction === "vertical" ? 270 : 0) - line.angle;
  const view = new DOMMatrix().scale(1 / em, -1 / em).rotate(turn).translate(-e, -f);
  return (mark) => view.multiply(placeOf(mark));
}

// A vowel sign may have no width, so a chosen mark's whole cluster is highlighted, and its own ink
// is coloured. Each mark also has a transparent box, which takes the clicks on its word.
export function drawnMarks(marks, chosen, view) {
  const placed = (mark, ...parts) =>
    shape("g", { transform: view(mark), class: chosen.includes(mark) ? "chosen" : "", "data-mark": mark }, ...parts);
  const highlighted = new Set(chosen.flatMap(clusterOf));
  const corners = marks.flatMap((mark) => [0, data.glyphs[glyphOf(mark)].advance]
    .flatMap((x) => [-DESCENT, ASCENT].map((y) => view(mark).transformPoint({ x, y }))));
  const [[left, width], [top, height]] = ["x", "y"].map((axis) => {
    const values = corners.map((corner) => corner[axis]), least = Math.min(...values) - MARGIN;
    return [least, Math.max(...values) + MARGIN - least];
  });
  const size = { width: width * PIXELS_PER_EM, height: height * PIXELS_PER_EM };
  return shape("svg", { viewBox: [left, top, width, height].join(" "), "aria-hidden": true, ...size },
    ...marks.map((mark) => placed(mark, emBox(glyphOf(mark), { class: highlighted.has(mark) ? "highlight" : "target" }))),
    ...marks.map((mark) => placed(mark, ink(glyphOf(mark)))));
}
