// Logs in without leaving the page, and then reloads it, which sends the refused form again.

const form = document.querySelector("#login-again");
const refusal = document.querySelector("#refusal");

/** @param {string} cause */
function refuse(cause) {
  if (!(refusal instanceof HTMLElement)) return;
  refusal.textContent = cause;
  refusal.hidden = false;
}

/** @param {HTMLFormElement} credentials */
async function logIn(credentials) {
  const fields = [...new FormData(credentials)].map(([name, value]) => [name, String(value)]);
  const answer = await fetch("/login", { method: "POST", body: new URLSearchParams(fields) });
  if (answer.ok) return location.reload();
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const cause = page.querySelector("main [aria-invalid] + small, main [role=alert]");
  refuse(cause?.textContent ?? "The server refused this.");
}

if (form instanceof HTMLFormElement) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    logIn(form).catch(() => refuse("The server does not answer."));
  });
}
