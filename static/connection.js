// Says so when a page that keeps itself up to date no longer can, and stops calling anything "running".

const NO_ANSWER = "The server does not answer, so this page may be out of date. It keeps trying.";
/** @type {Record<number, string>} */
const REFUSALS = {
  401: "You are no longer logged in. What you have entered is kept, and sending it asks you to log in.",
  404: "What this page shows is deleted, or you can no longer see it. Reload the page.",
  503: "The server is busy, so this page may be out of date. It keeps trying.",
};

const notice = document.createElement("p");
notice.id = "out-of-date";
notice.className = "notice danger";
notice.setAttribute("role", "alert");

/** @param {string} trouble It is empty if the server has answered. */
function show(trouble) {
  // The explorer has a notice of its own.
  if (document.querySelector("#unanswered")) return;
  if (notice.textContent !== trouble) notice.textContent = trouble;
  if (!trouble) notice.remove();
  else if (!notice.isConnected) document.querySelector("main")?.before(notice);
  document.body.classList.toggle("out-of-date", trouble !== "");
  for (const status of ["running", "queued"]) {
    for (const badge of document.querySelectorAll(`.status.${status}`)) {
      if ([status, "unknown"].includes(badge.textContent ?? "")) {
        badge.textContent = trouble ? "unknown" : status;
      }
    }
  }
}

document.addEventListener("htmx:error", () => show(NO_ANSWER));
document.addEventListener("htmx:after:request", (event) => {
  /** @type {number} */
  const status = /** @type {CustomEvent} */ (event).detail.ctx.response.status;
  const refusal = "The server could not bring this page up to date. Reload it to see why.";
  // A proxy answers 502 or 504 in the place of a server that has stopped.
  show(status < 400 ? "" : (REFUSALS[status] ?? (status > 500 ? NO_ANSWER : refusal)));
});
