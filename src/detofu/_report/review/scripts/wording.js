// Format texts, codes and counts for people to read.

const SCRIPTS = [
  "Han", "Hiragana", "Katakana", "Hangul", "Bopomofo", "Latin", "Cyrillic", "Greek",
  "Arabic", "Hebrew", "Devanagari", "Bengali", "Tamil", "Telugu", "Thai", "Tibetan",
].map((name) => [name, new RegExp(`^\\p{Script=${name}}`, "u")]);
const CATEGORIES = Object.entries({ Letter: "L", Number: "N", Mark: "M", Punctuation: "P", Symbol: "S" })
  .map(([name, category]) => [name, new RegExp(`^\\p{${category}}`, "u")]);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const hex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, "0");
export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.floor(share * 100)}%`);

export function visible(text) {
  if (!text) return "∅";
  if (/^\p{M}/u.test(text)) return `◌${text}`;
  return text.trim() ? text : "␣";
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;
export const isRightToLeft = (text) => RIGHT_TO_LEFT.test(text);

// Keeps right-to-left text from reordering the sentence around it, as <bdi> does in markup.
export const isolated = (text) => (isRightToLeft(text) ? `\u2068${text}\u2069` : text);

// A text as it is named in a sentence.
export function named(text) {
  if (!text) return "“no text”";
  return text === " " ? "a space" : visible(text);
}

// Look-alikes such as 力 and カ differ most plainly in their script and their code points.
export function described(text) {
  if (!text) return "No text, as for an ornament";
  if (text === " ") return "A space";
  const kind = [...SCRIPTS, ...CATEGORIES].find(([, pattern]) => pattern.test(text))?.[0] ?? "Invisible";
  const points = [...text].map((char) => `U+${hex(char.codePointAt(0), 4)}`);
  return [kind, ...points].join(" ");
}
