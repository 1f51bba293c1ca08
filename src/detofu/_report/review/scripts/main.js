// Wire the page's controls to the session.

import { data } from "data";
import { $, element, keepFocusFromKeys, onSingleClick } from "dom";
import { onDraftChangedElsewhere } from "draft";
import { onKeyDown } from "keys";
import * as session from "session";
import { onTileClicked } from "tiles";
import { isRightToLeft } from "wording";

// Each right-to-left example is isolated, or a list of them would run together in reverse order.
function notice(sentence) {
  const pieces = sentence.split(/([“”]|[,:;] | → | or )/u);
  return element("p", {}, ...pieces.map((piece) => (isRightToLeft(piece) ? element("bdi", {}, piece) : piece)));
}

document.title = `${data.file} · detofu review`;
$("file").textContent = data.file;
$("notices").append(...data.notices.map(notice));
$("empty").hidden = data.questions.length > 0;
document.querySelector("main").hidden = !data.questions.length;

onSingleClick($("save"), session.save);
onSingleClick($("use"), session.useTyped);
onSingleClick($("retract"), session.retract);
onSingleClick($("separate"), session.separateFonts);
onSingleClick($("edit"), session.editWord);
onSingleClick($("undo"), session.undo);
$("previous").addEventListener("click", () => session.move(-1));
$("next").addEventListener("click", () => session.move(1));
$("more").addEventListener("click", session.showMorePassages);
["save", "undo", "previous", "next"].map($).forEach(keepFocusFromKeys);
onTileClicked(session.goTo);
for (const id of ["passages", "changes"]) {
  $(id).addEventListener("click", (event) => {
    const clicked = event.target.closest("[data-mark]");
    // A drag that selects text, to copy it, also ends in a click.
    const isSelecting = !getSelection().isCollapsed && clicked && getSelection().containsNode(clicked, true);
    if (clicked && event.detail <= 1 && !isSelecting) session.openWordAt(Number(clicked.dataset.mark));
  });
}

$("search").addEventListener("input", session.find);
$("typed").addEventListener("input", session.noteTyping);
$("scroller").addEventListener("scroll", session.refreshTiles);
addEventListener("resize", session.refreshTiles);
addEventListener("keydown", onKeyDown);
addEventListener("beforeunload", (event) => {
  if (session.hasUnsavedWork()) event.preventDefault();
});
onDraftChangedElsewhere(session.followDraft);

session.start();
