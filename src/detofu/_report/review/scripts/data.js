// The data that the command wrote into the page. __init__.py lists it.

export const data = JSON.parse(document.getElementById("data").textContent);
export const UNREAD = "\ufffd";
