// Keeps the current step in view in the explorer's lists, and says when a change was not shown.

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

document.addEventListener("htmx:after:swap", followSteps);
document.addEventListener("htmx:after:request", (event) => {
  setAnswered(/** @type {CustomEvent} */ (event).detail.ctx.response.status < 400);
});
document.addEventListener("htmx:error", () => setAnswered(false));
followSteps();
