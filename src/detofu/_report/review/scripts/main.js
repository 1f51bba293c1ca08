// Wire the page's controls to the session.

import { data } from "data";
import { $, element, onSingleClick } from "dom";
import { onDraftChangedElsewhere } from "draft";
import { onKeyDown } from "keys";
import * as session from "session";
import { onTileClicked } from "tiles";

document.title = `${data.file} · detofu review`;
$("file").textContent = data.file;
$("notices").append(...data.notices.map((notice) => element("p", {}, notice)));
$("empty").hidden = data.questions.length > 0;
document.querySelector("main").hidden = !data.questions.length;

onSingleClick($("save"), session.save);
onSingleClick($("use"), session.useTyped);
onSingleClick($("retract"), session.retract);
onSingleClick($("separate"), session.separateFonts);
$("undo").addEventListener("click", session.undo);
$("previous").addEventListener("click", () => session.move(-1));
$("next").addEventListener("click", () => session.move(1));
$("more").addEventListener("click", session.showMorePassages);
onTileClicked(session.goTo);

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
