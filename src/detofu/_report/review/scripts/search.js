// Find questions by their text, by a word that holds them, by their font or by their code.

import { textOfGlyph } from "answers";
import { draft } from "draft";
import { questions } from "questions";
import { beginsCluster, clusterOf, glyphOf, markCount, spellCluster } from "text";

const MOST_MATCHES = 2000, SHORTEST_INEXACT = 3;

// Case, width and white space differ between what people type and what a PDF has.
const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/\s/gu, "");

let index = { steps: null };

// The whole text as it is answered so far, and the cluster of each of its code units.
function indexed() {
  if (index.steps !== draft.steps) {
    const foldings = new Map(), parts = [], clusters = [];
    for (let mark = 0; mark < markCount; mark += 1) {
      if (!beginsCluster(mark)) continue;
      const text = spellCluster(mark, textOfGlyph);
      if (!foldings.has(text)) foldings.set(text, folded(text));
      parts.push(foldings.get(text));
      for (let left = parts.at(-1).length; left > 0; left -= 1) clusters.push(mark);
    }
    index = { steps: draft.steps, text: parts.join(""), clusters };
  }
  return index;
}

const literal = (char) => `\\u{${char.codePointAt(0).toString(16)}}`;

// The marks of each pattern's group, wherever the text matches it.
function marksMatching(patterns) {
  const { text, clusters } = indexed(), marks = [];
  for (const match of text.matchAll(new RegExp(patterns.join("|"), "dgu"))) {
    const [start, end] = match.indices.findLast(Boolean);
    marks.push(...[...new Set(clusters.slice(start, end))].flatMap(clusterOf));
    if (marks.length > MOST_MATCHES) break;
  }
  return marks;
}

function holding(marks) {
  const byGlyph = new Map(questions.flatMap((question) => question.numbers.map((number) => [number, question])));
  const found = Map.groupBy(marks, (mark) => byGlyph.get(glyphOf(mark)));
  found.delete(undefined); // a font that is not embedded has no questions
  return found;
}

const those = (test) => new Map(questions.filter(test).map((question) => [question, []]));
const withMember = (test) => those((question) => question.members.some(test));

function byText(query) {
  const chars = [...folded(query)].map(literal);
  const inWords = chars.length ? holding(marksMatching([`(${chars.join("")})`])) : [];
  return new Map([...those((question) => question.text === (query.trim() || query)), ...inWords]);
}

function byCode(query) {
  return withMember((member) => /^0x[\da-f]+$/i.test(query.trim()) && member.code === Number(query));
}

function byFont(query) {
  const name = folded(query);
  return withMember((member) => name.length >= SHORTEST_INEXACT && folded(member.font).includes(name));
}

function differingByOne(chars) {
  const literals = chars.map((char) => [...folded(char)].map(literal).join(""));
  return holding(marksMatching(literals.map((_, at) => literals.with(at, "(.)").join(""))));
}

// People also type a word as the page shows it, and then its misread character is the one to find.
// Too much differs by one character from a short word, so there it must be among the readings.
function byMisreading(query) {
  const chars = [...query.replace(/\s/gu, "")];
  if (chars.length >= SHORTEST_INEXACT) return differingByOne(chars);
  const mayBeMeant = (question) => question.readings.some(([text]) => text !== question.text && chars.includes(text));
  if (chars.length <= 1) return those(mayBeMeant);
  return new Map([...differingByOne(chars)].filter(([question]) => mayBeMeant(question)));
}

const WAYS = [
  [byText, "in this text"],
  [byCode, "with this code"],
  [byFont, "in fonts of this name"],
  [byMisreading, "where the text differs from this by one character"],
  [(query) => those(({ text }) => text.trim() && query.includes(text)), "read as one of these characters"],
];

// Gives the questions, each with the marks where it was found, and how they were found.
export function search(query) {
  if (!query) return { found: those(() => true) };
  for (const [way, how] of WAYS) {
    const found = way(query);
    if (found.size) return { found, how };
  }
  return { found: new Map(), how: "found" };
}
