// The PDF's text layer, as it was read. A mark is one place where a glyph is shown, and is known
// by its index in logical order. marks.py describes the arrays.

import { data } from "data";

const { glyphs, joints, spelt, traits, wordNumbers, lines, poses, poseTable, xSteps, ySteps, stepsPerPoint } = data.marks;
const SAME_CLUSTER = "+", NEW_WORD = " ", NEW_LINE = "/";
export const LITERAL = 1, NARROW = 2, WIDE = 4;
const IN_WORD = 8, FIRST_IN_WORD = 16;

function summed(steps) {
  let sum = 0;
  return Float64Array.from(steps, (step) => (sum += step) / stepsPerPoint);
}

const xs = summed(xSteps), ys = summed(ySteps);
const lineStarts = Array.from(joints.matchAll(NEW_LINE), (found) => found.index);

// A plain loop, because a common glyph's preview calls this for thousands of words.
export function between(start, end) {
  const marks = [];
  for (let mark = start; mark < end; mark += 1) marks.push(mark);
  return marks;
}

export const glyphOf = (mark) => glyphs[mark];
export const hasTrait = (mark, bit) => (parseInt(traits[mark], 32) & bit) > 0;
export const beginsCluster = (mark) => joints[mark] !== SAME_CLUSTER;
export const followsGap = (mark) => joints[mark] === NEW_WORD;

// Each place where a word is shown: its marks from `start` up to `end`, and its row in data.words.
export const words = [];
const wordIndices = new Int32Array(glyphs.length).fill(-1);
for (let mark = 0; mark < glyphs.length; mark += 1) {
  if (hasTrait(mark, FIRST_IN_WORD)) words.push({ start: mark, end: mark, number: wordNumbers[words.length] });
  if (!hasTrait(mark, IN_WORD)) continue;
  wordIndices.fill(words.length - 1, words.at(-1).end, mark + 1);
  words.at(-1).end = mark + 1;
}

// A space or struck-out text is in no word, and gives undefined.
export const wordAt = (mark) => words[wordIndices[mark]];
export const marksOfWord = ({ start, end }) => between(start, end);

// The text of the cluster that begins at a mark.
export const clusterText = (start) => spelt[start] ?? data.glyphs[glyphs[start]].text;

// The matrix from a glyph's ems to the page's points.
export const placeOf = (mark) => new DOMMatrix([...poseTable[poses[mark]], xs[mark], ys[mark]]);

export function lineOf(mark) {
  const index = lineStarts.findLastIndex((start) => start <= mark);
  const [page, direction, angle] = lines[index];
  return { page, direction, angle, start: lineStarts[index], end: lineStarts[index + 1] ?? glyphs.length };
}

export function clusterOf(mark) {
  let start = mark;
  while (!beginsCluster(start)) start -= 1;
  const marks = [start];
  while (!beginsCluster(start + marks.length)) marks.push(start + marks.length);
  return marks;
}

const marksByGlyph = Map.groupBy(glyphs.keys(), glyphOf);

export const marksOf = (numbers) => numbers.flatMap((number) => marksByGlyph.get(number) ?? []).sort((a, b) => a - b);
export const wordsWith = (numbers) => [...new Set(marksOf(numbers).map(wordAt))].filter(Boolean);

// Is the glyph's text what this mark prints? In Arabic and Indic scripts, a word may read it otherwise.
export function printsItsText(mark) {
  const printed = clusterText(clusterOf(mark)[0]).normalize("NFKD");
  const own = data.glyphs[glyphs[mark]].text.normalize("NFKD");
  return own ? [...own].every((char) => printed.includes(char)) : !printed;
}
