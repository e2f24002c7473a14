// Deadlines in the reader's own time zone. The server knows only offsets from UTC.

/**
 * The offset of this browser's zone at a local time, such as `+01:00`.
 * @param {Date} time
 * @returns {string}
 */
function offsetAt(time) {
  const minutes = -time.getTimezoneOffset();
  const parts = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
  return (minutes < 0 ? "-" : "+") + parts.map((part) => String(part).padStart(2, "0")).join(":");
}

/** A date and a menu of offsets. The menu follows the date until the user chooses from it. */
class DeadlineInput extends HTMLElement {
  connectedCallback() {
    const date = this.querySelector("input");
    const menu = this.querySelector("select");
    if (!date || !menu) return;
    const ownOffset = () => offsetAt(date.value ? new Date(date.value) : new Date());
    let isChosen = menu.value !== "" && menu.value !== ownOffset();
    const follow = () => {
      if (!isChosen) menu.value = ownOffset();
    };
    menu.addEventListener("change", () => {
      isChosen = menu.value !== "";
    });
    date.addEventListener("input", follow);
    follow();
  }
}

/** It adds the local time to one that the page gives in UTC, where the two differ. */
class LocalTime extends HTMLElement {
  connectedCallback() {
    const time = new Date(this.dataset.time ?? "");
    if (time.getTimezoneOffset() === 0) return;
    const local = time.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    this.textContent = ` (${local} your time)`;
  }
}

customElements.define("deadline-input", DeadlineInput);
customElements.define("local-time", LocalTime);
