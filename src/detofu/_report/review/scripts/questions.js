// The questions. Each is one outline, in one font or in several.

import { answerTo, textOfGlyph } from "answers";
import { data, UNREAD } from "data";

class Question {
  constructor(members) {
    this.members = members;
    this.numbers = members.flatMap((member) => member.numbers);
    this.leastSure = members.reduce((one, other) => (other.confidence < one.confidence ? other : one));
    this.count = members.reduce((sum, member) => sum + member.count, 0);
  }

  get text() { return textOfGlyph(this.numbers[0]); }
  get isAnswered() { return answerTo(this.members[0]) !== null; }
  get isCorrected() { return this.members.every((member) => member.timesCorrected > 0); }
  get isOpen() { return this.leastSure.confidence < data.doubtful && !this.isAnswered; }

  // Pairs of a text and its probability or source. The present text is among them, unless unread.
  get readings() {
    const readings = new Map(this.leastSure.readings);
    for (const text of [data.glyphs[this.numbers[0]].text, this.text]) {
      if (text !== UNREAD && !readings.has(text)) readings.set(text, "yours");
    }
    for (const text of [" ", ""]) {
      if (!readings.has(text)) readings.set(text, "");
    }
    return [...readings];
  }
}

export const questions = data.questions.map(({ members }) => new Question(members));

export const isAnsweredAlike = (members) => new Set(members.map(answerTo)).size === 1;

// Gives the questions that take its place, one for each font.
export function separate(question) {
  const parts = question.members.map((member) => new Question([member]));
  questions.splice(questions.indexOf(question), 1, ...parts);
  return parts;
}

// A draft may hold answers that were given for each font apart.
export function separateAsAnswered() {
  questions.filter((question) => !isAnsweredAlike(question.members)).forEach(separate);
}
