// Texts, codes and counts as people read them.

const SCRIPTS = [
  "Han", "Hiragana", "Katakana", "Hangul", "Bopomofo", "Latin", "Cyrillic", "Greek",
  "Arabic", "Hebrew", "Devanagari", "Bengali", "Tamil", "Telugu", "Thai", "Tibetan",
].map((name) => [name, new RegExp(`^\\p{Script=${name}}`, "u")]);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const hex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, "0");
export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.floor(share * 100)}%`);

export function visible(text) {
  if (!text) return "∅";
  if (/^\p{M}/u.test(text)) return `◌${text}`;
  return text.trim() ? text : "␣";
}

function kindOf(text) {
  if (/^\p{N}/u.test(text)) return "Number";
  return /^[\p{Lu}\p{Ll}\p{Lo}]/u.test(text) ? "Letter" : "Mark";
}

// Look-alikes such as 力 and カ differ most plainly in their script and their code points.
export function described(text) {
  if (!text) return "No text, as for an ornament";
  if (text === " ") return "A space";
  const script = SCRIPTS.find(([, pattern]) => pattern.test(text))?.[0] ?? kindOf(text);
  const points = [...text].map((char) => `U+${hex(char.codePointAt(0), 4)}`);
  return [script, ...points].join(" ");
}
