// What every page does if it has JavaScript.

import "./connection.js";
import "./line-numbers.js";

/** A second click within this time is taken for part of the first. */
const DOUBLE_CLICK_MS = 1000;

/** @type {{form: EventTarget | null, at: number} | null} */
let lastPost = null;

// The server would carry a repeated form out once anyway. This spares sending its files twice.
document.addEventListener("submit", (event) => {
  const { target: form, timeStamp: at } = event;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
  if ((event.submitter?.getAttribute("formmethod") ?? form.getAttribute("method")) !== "post") return;
  if (lastPost?.form === form && at - lastPost.at < DOUBLE_CLICK_MS) event.preventDefault();
  else lastPost = { form, at };
});

window.addEventListener("pageshow", () => {
  lastPost = null;
});
