// The keyboard. Only Enter answers. Any character, even a digit, is typed into the text box.

import { $ } from "dom";
import * as session from "session";
import { tilesInView } from "tiles";

const WITH_CONTROL = {
  s: session.save,
  f: () => $("search").select(),
};

const IN_SEARCH = { Enter: session.focusPanel, Escape: session.leaveSearch };
const IN_TYPING = { Enter: session.accept, Escape: session.cancel };

const ELSEWHERE = {
  Enter: session.accept,
  " ": () => $("typed").focus(), // an input method needs the field before the first key
  Escape: session.cancel,
  Backspace: session.undo,
  ArrowUp: () => session.highlight(-1),
  ArrowDown: () => session.highlight(1),
  ArrowLeft: () => session.move(-1),
  ArrowRight: () => session.move(1),
  PageUp: () => session.move(-tilesInView()),
  PageDown: () => session.move(tilesInView()),
  Home: () => session.goTo(0),
  End: () => session.goTo(Infinity),
};

// Only these keys repeat. Any other that is held down would answer or undo one question after another.
const REPEATED = /^(Arrow|Page)/;

// In a layout such as Russian or Arabic, a shortcut is known by the position of its key.
const letterOf = ({ key, code }) => (/^\p{ASCII}+$/u.test(key) ? key : code.replace("Key", "")).toLowerCase();

function actionFor(event) {
  const { key, target } = event, inField = target instanceof HTMLInputElement;
  // An empty box has no use for the arrows or Ctrl+Z, so they keep their usual meaning there.
  const isEditing = inField && target.value !== "";
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const letter = letterOf(event);
    return letter === "z" && !event.shiftKey && !isEditing ? session.undo : WITH_CONTROL[letter];
  }
  if (inField && (isEditing || !REPEATED.test(key))) return (target === $("search") ? IN_SEARCH : IN_TYPING)[key];
  if ($("question").hidden) return key === "Escape" ? session.leaveSearch : undefined;
  if (event.altKey && key.length > 1) return undefined;
  if (target instanceof HTMLButtonElement && ["Enter", " "].includes(key)) return undefined;
  return ELSEWHERE[key];
}

function typesText(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (target instanceof HTMLInputElement) return false;
  if ((ctrlKey || metaKey) && !altKey) return letterOf(event) === "v";
  return ([...key].length === 1 && key !== " ") || ["Dead", "Process"].includes(key);
}

export function onKeyDown(event) {
  const belongsToInputMethod = event.isComposing || event.keyCode === 229;
  const action = belongsToInputMethod ? undefined : actionFor(event);
  if (action) {
    event.preventDefault();
    if (!event.repeat || REPEATED.test(event.key)) action();
  } else if (typesText(event)) {
    $("typed").focus(); // the browser then types the key there
  }
}
