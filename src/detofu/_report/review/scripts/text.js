// The PDF's text layer. A mark is one showing of a glyph, and goes by its place in logical order.

import { data } from "data";

const { glyphs, joints, spelt, lines, poses, poseTable, xSteps, ySteps, stepsPerPoint } = data.marks;
const SAME_CLUSTER = "+", NEW_WORD = " ", NEW_LINE = "/";

function summed(steps) {
  let sum = 0;
  return Float64Array.from(steps, (step) => (sum += step) / stepsPerPoint);
}

const xs = summed(xSteps), ys = summed(ySteps);
const lineStarts = Array.from(joints.matchAll(NEW_LINE), (found) => found.index);

export const markCount = glyphs.length;
export const glyphOf = (mark) => glyphs[mark];
export const beginsCluster = (mark) => joints[mark] !== SAME_CLUSTER;
export const followsGap = (mark) => joints[mark] === NEW_WORD;

const isBlank = (mark) => /^\s+$/u.test(data.glyphs[glyphs[mark]].text);

// It is true just past the last mark, too.
export const beginsWord = (mark) =>
  mark === markCount || [NEW_WORD, NEW_LINE].includes(joints[mark]) || isBlank(mark) || isBlank(mark - 1);

// From a glyph's ems to the page's points.
export const placeOf = (mark) => new DOMMatrix([...poseTable[poses[mark]], xs[mark], ys[mark]]);

export function lineOf(mark) {
  const index = lineStarts.findLastIndex((start) => start <= mark);
  const [page, direction, angle] = lines[index];
  return { page, direction, angle, start: lineStarts[index], end: lineStarts[index + 1] ?? markCount };
}

export function clusterOf(mark) {
  let start = mark;
  while (!beginsCluster(start)) start -= 1;
  const marks = [start];
  while (!beginsCluster(start + marks.length)) marks.push(start + marks.length);
  return marks;
}

export function marksOf(numbers) {
  const wanted = new Set(numbers), marks = [];
  glyphs.forEach((glyph, mark) => wanted.has(glyph) && marks.push(mark));
  return marks;
}

// A syllable's text need not be its glyphs' texts joined, so a new text takes the old one's place.
export function spellCluster(start, textOfGlyph) {
  if (!Object.hasOwn(spelt, start)) return textOfGlyph(glyphs[start]);
  return clusterOf(start).map(glyphOf).reduce((text, number) => {
    const old = data.glyphs[number].text, fresh = textOfGlyph(number);
    return old ? text.replace(old, () => fresh) : text + fresh;
  }, spelt[start]);
}
