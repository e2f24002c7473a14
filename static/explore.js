// Makes the explorer's form keep up with quick input, and keeps the current step in view.

/** @type {WeakSet<Element>} */
let followed = new WeakSet();

/** Scrolls only the lists, so that the page stays where it is. */
function followSteps() {
  const current = [...document.querySelectorAll(".pane [aria-current]")];
  for (const step of current.filter((element) => !followed.has(element))) {
    const pane = step.closest(".pane");
    if (!pane) continue;
    const [frame, place] = [pane.getBoundingClientRect(), step.getBoundingClientRect()];
    if (place.top < frame.top || place.bottom > frame.bottom) {
      pane.scrollBy(0, place.top - frame.top - frame.height / 2);
    }
  }
  followed = new WeakSet(current);
}

/** @param {boolean} isAnswered */
function setAnswered(isAnswered) {
  document.querySelector("#unanswered")?.toggleAttribute("hidden", isAnswered);
}

/** @type {string[]} What buttons have asked for. A newer request cuts an older one short. */
let unshownChanges = [];

/** @param {FormData} body */
function repeatUnshownChanges(body) {
  unshownChanges = [...unshownChanges, ...body.getAll("go").map(String)];
  body.delete("go");
  unshownChanges.forEach((change) => body.append("go", change));
}

/** @param {Event} event Back and Next count from the slider, which may be ahead of the page. */
function step(event) {
  const [button, slider] = [event.target, document.querySelector(".stepper input")];
  if (!(button instanceof Element && button.matches("#back, #next"))) return;
  if (!(slider instanceof HTMLInputElement)) return;
  event.preventDefault();
  slider.stepUp(button.id === "next" ? 1 : -1);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {string} code Goes into the page's address, and into the links that carry it. */
function carryCode(code) {
  const withCode = (/** @type {string} */ address) => {
    const url = new URL(address, location.href);
    url.searchParams.set("code", code);
    return url.pathname + url.search;
  };
  history.replaceState(history.state, "", withCode(location.href));
  for (const tab of document.querySelectorAll(".tabs nav a")) {
    tab.setAttribute("href", withCode(tab.getAttribute("href") ?? ""));
  }
  const next = encodeURIComponent(withCode(location.href));
  document.querySelector("#log-in")?.setAttribute("href", `/login?next=${next}`);
}

document.addEventListener("click", (event) => {
  const editor = document.querySelector("textarea");
  if (editor && editor.value !== editor.defaultValue) carryCode(editor.value);
  step(event);
});
document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  // A weight shows its share, which the server works out.
  const shown = target.parentElement?.querySelector(":scope > .value");
  if (shown && !shown.textContent?.includes(".")) shown.textContent = target.value;
});
document.addEventListener("htmx:config:request", (event) => {
  repeatUnshownChanges(/** @type {CustomEvent} */ (event).detail.ctx.request.body);
});
document.addEventListener("htmx:after:swap", () => {
  unshownChanges = [];
  followSteps();
});
document.addEventListener("htmx:after:request", (event) => {
  setAnswered(/** @type {CustomEvent} */ (event).detail.ctx.response.status < 400);
});
document.addEventListener("htmx:error", () => setAnswered(false));
followSteps();
