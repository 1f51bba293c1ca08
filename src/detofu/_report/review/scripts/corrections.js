// Write the corrections file: the entries that the page was given, and then the new ones, which
// outrank them. docs/corrections.md has the format.

import { answers, answerTo, hasUnsavedAnswers, noteSaved } from "answers";
import { data } from "data";
import { element } from "dom";
import { isAnsweredAlike } from "questions";
import { questionOfKey } from "word_questions";
import { hex } from "wording";

const earlier = data.corrections;
const quoted = (text) => JSON.stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f");

// `only` was worked out so that each entry reaches the glyphs of its question, and no others.
function glyphEntries() {
  return data.questions
    .flatMap(({ members, only }) => (isAnsweredAlike(members) ? [{ ...members[0], only }] : members))
    .filter((entry) => answerTo(entry) !== null);
}

const glyphTable = (entry) => [
  "[[glyph]]",
  `shape = "${entry.shape}"`,
  `text = ${quoted(answerTo(entry))}`,
  `was = ${quoted(entry.was)}`,
  `code = 0x${hex(entry.code, 2)}`,
  `font = ${quoted(entry.font)}`,
  ...(entry.only ? [`only = "${entry.only}"`] : []),
].join("\n");

const wordTable = ([key, text]) =>
  ["[[word]]", `key = "${key}"`, `text = ${quoted(text)}`, `was = ${quoted(questionOfKey(key).textAsRead)}`].join("\n");

export const canSave = () => earlier.count + answers().glyphs.size + answers().words.size > 0 || hasUnsavedAnswers();

// Returns the number of entries. The file has the lowest version that can express them.
export function download() {
  const glyphs = glyphEntries(), words = [...answers().words];
  const version = Math.max(earlier.version,
    glyphs.some((entry) => entry.only) ? earlier.versionWithOnly : 0, words.length ? earlier.versionWithWords : 0);
  const parts = [`version = ${version}`, earlier.body, ...glyphs.map(glyphTable), ...words.map(wordTable)].filter(Boolean);
  const file = new Blob([parts.join("\n\n"), "\n"], { type: "application/toml" });
  element("a", { href: URL.createObjectURL(file), download: earlier.name }).click();
  noteSaved();
  return earlier.count + glyphs.length + words.length;
}
