// What the command wrote into the page.

export const data = JSON.parse(document.getElementById("data").textContent);
export const UNREAD = "\ufffd";
