// The work in progress, kept in the browser's storage under the PDF's fingerprint.

import { data } from "data";

// `steps` are the answers in their order, `typed` is a text that has not been entered yet, and
// `saved` has the answers that the last saved file holds.
const stored = () => ({ steps: [], typed: null, saved: {}, ...read() });

export let draft = stored();

function read() {
  try {
    return JSON.parse(localStorage.getItem(data.draftName));
  } catch {
    return null;
  }
}

export function updateDraft(changes) {
  draft = { ...draft, ...changes };
  try {
    localStorage.setItem(data.draftName, JSON.stringify(draft));
  } catch {
    // Storage may be switched off or full. Leaving the page with unsaved work still warns.
  }
}

// Another tab may review the same PDF, and neither may write over the other's answers.
export function onDraftChangedElsewhere(action) {
  addEventListener("storage", (event) => {
    if (event.key !== data.draftName || !event.newValue) return;
    draft = stored();
    action();
  });
}
