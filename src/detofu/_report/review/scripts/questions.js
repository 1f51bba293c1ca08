// The questions about glyphs. Each is about one outline, in one font or in several.

import { answerTo, textOfGlyph } from "answers";
import { data, UNREAD } from "data";

const byGlyph = new Map();

class GlyphQuestion {
  direction = "auto";

  constructor(members) {
    this.members = members;
    this.numbers = members.flatMap((member) => member.numbers);
    this.leastSure = members.reduce((one, other) => (other.confidence < one.confidence ? other : one));
    this.count = members.reduce((sum, member) => sum + member.count, 0);
    for (const number of this.numbers) byGlyph.set(number, this);
  }

  get text() { return textOfGlyph(this.numbers[0]); }
  get textAsRead() { return data.glyphs[this.numbers[0]].text; }
  get isAnswered() { return answerTo(this.members[0]) !== null; }
  get isCorrected() { return this.members.every((member) => member.timesCorrected > 0); }
  get isDoubtful() { return this.leastSure.confidence < data.doubtful; }
  get isOpen() { return this.isDoubtful && !this.isAnswered; }

  // Pairs of a text and its probability or source. The present text is among them, unless unread.
  get readings() {
    const readings = new Map(this.leastSure.readings);
    for (const text of [this.textAsRead, this.text]) {
      if (text !== UNREAD && !readings.has(text)) readings.set(text, "yours");
    }
    for (const text of [" ", ""]) {
      if (!readings.has(text)) readings.set(text, "");
    }
    return [...readings];
  }
}

export const glyphQuestions = data.questions.map(({ members }) => new GlyphQuestion(members));

// A glyph of a font that is not embedded has no question, and gives undefined.
export const questionOfGlyph = (number) => byGlyph.get(number);

export const isAnsweredAlike = (members) => new Set(members.map(answerTo)).size === 1;

// Replaces a question by one for each of its fonts, and returns those.
export function separate(question) {
  const parts = question.members.map((member) => new GlyphQuestion([member]));
  glyphQuestions.splice(glyphQuestions.indexOf(question), 1, ...parts);
  return parts;
}

// A draft may hold answers that were given for each font apart.
export function separateAsAnswered() {
  glyphQuestions.filter((question) => !isAnsweredAlike(question.members)).forEach(separate);
}
