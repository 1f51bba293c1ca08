// Find words as people type them, and glyphs by their text, their words, their font or their code.

import { answers } from "answers";
import { isIdeographic, partsAsRead, preview } from "previews";
import { glyphQuestions, questionOfGlyph } from "questions";
import { clusterOf, glyphOf, marksOfWord, wordAt, words } from "text";
import { questionOfKey, questionOfWord } from "word_questions";

const MOST_MATCHES = 2000;
const SHORTEST_INEXACT = 3; // characters; too many words differ by one character from a shorter one
const LONGEST_INEXACT = 40;

// People leave these out: joiners, direction marks, kashida, hamza, and Arabic and Hebrew vowel marks.
const IGNORED = /[\s\p{Cf}\u0640\u0621\u0674]|(?=\p{Mn})[\u0591-\u06ff\u08d3-\u08ff]/gu;
// Keyboards have only one letter of each of these groups.
const VARIANTS = { "ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك" };
const UNSPACED = /[\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}\p{Script=Tibetan}]/u;
const LETTER = "[\\p{L}\\p{M}\\p{N}\\ufffd]";

const foldings = new Map();

function folded(text) {
  if (!foldings.has(text)) {
    const bare = text.normalize("NFKD").toLowerCase().replace(IGNORED, "");
    foldings.set(text, bare.replace(/./gu, (char) => VARIANTS[char] ?? char).normalize("NFC"));
  }
  return foldings.get(text);
}

let index = { given: null };

// The whole text as it is answered so far, with a space after each word. `sources` has, for each of
// its code units, the first mark of the cluster, or the word if that is in one piece.
function indexed() {
  if (index.given !== answers()) {
    const given = answers(), pieces = [], sources = [];
    for (const word of words) {
      for (const { mark, text } of preview(word, given) ?? partsAsRead(word)) {
        pieces.push(folded(text));
        for (let left = pieces.at(-1).length; left > 0; left -= 1) sources.push(mark ?? word);
      }
      pieces.push(" ");
      sources.push(null);
    }
    index = { given, text: pieces.join(""), sources };
  }
  return index;
}

// The marks wherever the text matches a pattern: those of the pattern's group, if it has one.
function marksMatching(patterns) {
  const { text, sources } = indexed(), marks = [];
  for (const match of text.matchAll(new RegExp(patterns.join("|"), "dgu"))) {
    const matched = new Set(sources.slice(...match.indices.findLast(Boolean)));
    matched.delete(null);
    marks.push(...[...matched].flatMap((source) => (typeof source === "number" ? clusterOf(source) : marksOfWord(source))));
    if (marks.length > MOST_MATCHES) break;
  }
  return marks;
}

// Results are lists of pairs: a question, and the marks where it was found.
const withQuestions = (groups) => [...groups].filter(([question]) => question);
const glyphsAt = (marks) => withQuestions(Map.groupBy(marks, (mark) => questionOfGlyph(glyphOf(mark))));
const wordsAt = (marks) => withQuestions(Map.groupBy(new Set(marks.map((mark) => wordAt(mark).start)), (start) => questionOfWord(wordAt(start))));
const glyphsWhere = (test) => glyphQuestions.filter(test).map((question) => [question, []]);
const glyphsWithMember = (test) => glyphsWhere((question) => question.members.some(test));

const literals = (query) => [...folded(query)].map((char) => `\\u{${char.codePointAt(0).toString(16)}}`);
const asWholeWord = (pattern) => `(?<!${LETTER})(?:${pattern})(?!${LETTER})`;
const hasNoWordSpaces = (query) => [...query].some(isIdeographic) || UNSPACED.test(query);

// Patterns for a text that has one character wrong, one extra, or one missing.
function nearPatterns(chars, { atEnds }) {
  const inner = (patterns) => (atEnds ? patterns : patterns.slice(1, -1));
  return {
    wrong: chars.map((char, at) => chars.with(at, `((?!${char})\\S)`).join("")),
    extra: inner([...chars, ""].map((_, at) => chars.toSpliced(at, 0, `(${atEnds ? LETTER : "\\S"})`).join(""))),
    missing: atEnds || chars.length > SHORTEST_INEXACT ? inner(chars.map((_, at) => chars.toSpliced(at, 1).join(""))) : [],
  };
}

// The words that differ from the query by one character, and the glyphs that are to blame.
function nearMatches(query) {
  const chars = literals(query), isWhole = !hasNoWordSpaces(query);
  if (chars.length < SHORTEST_INEXACT || chars.length > LONGEST_INEXACT) return { words: [], glyphs: [] };
  const { wrong, extra, missing } = nearPatterns(chars, { atEnds: isWhole });
  const matching = (patterns) => (patterns.length ? marksMatching([isWhole ? asWholeWord(patterns.join("|")) : patterns.join("|")]) : []);
  const blamed = [...matching(wrong), ...matching(extra)];
  return { words: wordsAt([...blamed, ...matching(missing)]), glyphs: glyphsAt(blamed) };
}

// In a short query, a misread character counts only if it is among its glyph's readings.
function shortMisreadings(query) {
  const chars = literals(query), typed = [...query];
  const mayBeMeant = (question) => question.readings.some(([text]) => text.trim() && text !== question.text && typed.includes(text));
  if (chars.length === 1) return glyphsWhere(mayBeMeant);
  if (chars.length !== 2) return [];
  return glyphsAt(marksMatching(nearPatterns(chars, { atEnds: false }).wrong)).filter(([question]) => mayBeMeant(question));
}

function byText(query) {
  const chars = literals(query), asGlyph = glyphsWhere((question) => question.text === (query.trim() || query));
  if (!chars.length) return asGlyph;
  // A PDF may have a space inside a word, or lack one between two.
  const loosely = chars.join(" ?"), whole = marksMatching([asWholeWord(loosely)]);
  const within = marksMatching([hasNoWordSpaces(query) || /\S\s+\S/u.test(query) ? loosely : chars.join("")]);
  if (chars.length === 1) return [...asGlyph, ...glyphsAt(within), ...wordsAt(whole)];
  if (!whole.length && !within.length) return asGlyph;

  const near = nearMatches(query), glyphs = [...asGlyph, ...glyphsAt([...whole, ...within])];
  // In Chinese and Japanese a glyph is a character, and a word may be a whole line.
  if ([...query].some(isIdeographic)) return [...glyphs, ...near.glyphs, ...wordsAt(within), ...near.words];
  const asTyped = ([question]) => Number(question.text === query.trim());
  const same = wordsAt(whole).sort((one, other) => asTyped(other) - asTyped(one));
  return [...same, ...near.words, ...wordsAt(within), ...glyphs];
}

// A word that has been corrected is also found by the text that it had.
function byFormerText(query) {
  const answered = [...answers().words.keys()].map(questionOfKey);
  return answered.filter((question) => folded(question.textAsRead) === folded(query)).map((question) => [question, []]);
}

function byMisreading(query) {
  const { words: near, glyphs } = nearMatches(query), likely = [...glyphs, ...shortMisreadings(query)];
  return [...query].some(isIdeographic) ? [...likely, ...near] : [...near, ...likely];
}

const byCode = (query) => glyphsWithMember((member) => /^0x[\da-f]+$/i.test(query.trim()) && member.code === Number(query));
const byFont = (query) => glyphsWithMember((member) => folded(query).length >= SHORTEST_INEXACT && folded(member.font).includes(folded(query)));

const WAYS = [
  [(query) => [...byFormerText(query), ...byText(query)], "found"],
  [byCode, "with this code"],
  [byMisreading, "where the text differs from this by one character"],
  [byFont, "in fonts of this name"],
];

// Returns a map from the questions to the marks where they were found, and words for how.
export function search(query) {
  for (const [way, how] of WAYS) {
    const found = new Map();
    for (const [question, marks] of way(query)) found.set(question, [...found.get(question) ?? [], ...marks]);
    if (found.size) return { found, how };
  }
  return { found: new Map() };
}
