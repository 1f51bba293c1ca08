// The corrections file: the entries that the page was given, and then the new ones, which hold
// over them. docs/corrections.md has the format.

import { answerTo, hasUnsavedAnswers, noteSaved } from "answers";
import { data } from "data";
import { element } from "dom";
import { isAnsweredAlike } from "questions";
import { hex } from "wording";

const earlier = data.corrections;
const quoted = (text) => JSON.stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f");

// `only` was worked out so that each entry reaches the glyphs of its question, and no others.
function newEntries() {
  return data.questions
    .flatMap(({ members, only }) => (isAnsweredAlike(members) ? [{ ...members[0], only }] : members))
    .filter((entry) => answerTo(entry) !== null);
}

function spelt(entries) {
  return entries.map((entry) => [
    "[[glyph]]",
    `shape = "${entry.shape}"`,
    `text = ${quoted(answerTo(entry))}`,
    `was = ${quoted(entry.was)}`,
    `code = 0x${hex(entry.code, 2)}`,
    `font = ${quoted(entry.font)}`,
    ...(entry.only ? [`only = "${entry.only}"`] : []),
  ].join("\n")).join("\n\n");
}

export const canSave = () => earlier.count > 0 || newEntries().length > 0 || hasUnsavedAnswers();

// Gives the number of entries. A file keeps the lowest version that can say what it holds.
export function download() {
  const entries = newEntries();
  const version = entries.some((entry) => entry.only) ? earlier.versionWithOnly : earlier.version;
  const parts = [`version = ${version}`, earlier.body, spelt(entries)].filter(Boolean);
  const file = new Blob([parts.join("\n\n"), "\n"], { type: "application/toml" });
  element("a", { href: URL.createObjectURL(file), download: earlier.name }).click();
  noteSaved();
  return earlier.count + entries.length;
}
