// Draws each `figure.diagram` from its `data-dot` or `data-svg`, lights up the parts in its
// `data-lit`, and follows changes to all three. People can zoom it, move about in it, and save it.

import { layOut } from "./layout.js";

const ZOOM_STEP = 1.3;
const SMALLEST_READABLE_SCALE = 0.9;

class Diagram {
  /** The DOT or SVG that is drawn, and the SVG that came of it. */
  source = "";
  picture = "";
  lit = "";
  scale = 1;
  /** The last zoom that was asked for, which holds for later pictures too. */
  zoomed = "";
  /** Set while a layout runs. There is only one at a time, however fast the figure changes. */
  /** @type {AbortController | null} */
  layout = null;

  /**
   * @param {HTMLElement} figure
   * @param {HTMLElement} canvas
   */
  constructor(figure, canvas) {
    this.figure = figure;
    this.canvas = canvas;
    figure.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      if (target.dataset.zoom) this.zoom(target.dataset.zoom);
      if (target.dataset.save) this.save(target.dataset.save);
    });
    canvas.addEventListener("pointerdown", ({ target, offsetX, offsetY, pointerId, pointerType }) => {
      const isOnBar =
        target === canvas && (offsetX >= canvas.clientWidth || offsetY >= canvas.clientHeight);
      const isOnLink = target instanceof Element && target.closest("a") !== null;
      if (pointerType === "mouse" && !isOnBar && !isOnLink) canvas.setPointerCapture(pointerId);
    });
    canvas.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
      if (canvas.hasPointerCapture(pointerId)) canvas.scrollBy(-movementX, -movementY);
    });
  }

  get svg() {
    return this.canvas.querySelector("svg");
  }

  get wanted() {
    return this.figure.dataset.dot ?? this.figure.dataset.svg ?? "";
  }

  async update() {
    if (this.layout) {
      if (this.source !== this.wanted) this.layout.abort();
      return;
    }
    while (this.source !== this.wanted) await this.draw();
    if (this.lit !== (this.figure.dataset.lit ?? "")) this.light();
  }

  async draw() {
    this.source = this.wanted;
    this.layout = new AbortController();
    const { signal } = this.layout;
    this.svg?.classList.add("stale");
    try {
      this.picture = this.figure.dataset.svg ?? (await layOut(this.source, signal));
      this.show();
    } catch (error) {
      const message = document.createElement("p");
      const cause = error instanceof Error ? error.message : String(error);
      message.textContent = `This could not be drawn: ${cause}.`;
      if (signal.aborted) this.source = "";
      else this.canvas.replaceChildren(message);
    }
    this.layout = null;
  }

  show() {
    const svg = new DOMParser().parseFromString(this.picture, "image/svg+xml").documentElement;
    if (!(svg instanceof SVGSVGElement)) throw new Error("its picture is damaged");
    // Graphviz names each state and arrow in a title.
    for (const title of svg.querySelectorAll("g > title")) {
      title.parentElement?.setAttribute("data-part", title.textContent ?? "");
      title.remove();
    }
    linkPartialStates(svg, this.figure.dataset.side ?? "");
    // Two diagrams on a page would have the same ids.
    svg.querySelectorAll("[id]").forEach((element) => element.removeAttribute("id"));
    this.canvas.replaceChildren(svg);
    const toFill = this.canvas.clientWidth / svg.viewBox.baseVal.width - 0.05;
    this.resize(this.zoomed ? this.scale : Math.min(1.2, Math.max(SMALLEST_READABLE_SCALE, toFill)));
    if (this.zoomed === "fit") this.zoom("fit");
    this.canvas.scrollTo(0, 0);
    this.reveal(svg.querySelector(".node"));
    this.reveal(svg.querySelector(".edge.marked, .node.marked"));
    this.light();
  }

  light() {
    this.lit = this.figure.dataset.lit ?? "";
    const parts = this.lit.split(" ");
    for (const part of this.canvas.querySelectorAll("[data-part]")) {
      part.classList.toggle("lit", parts.includes(part.getAttribute("data-part") ?? ""));
    }
    this.reveal(this.canvas.querySelector(".node.lit") ?? this.canvas.querySelector(".lit"));
  }

  /** @param {Element | null} part Comes to the middle, unless it is in plain view. */
  reveal(part) {
    if (!part) return;
    const [frame, place] = [this.canvas.getBoundingClientRect(), part.getBoundingClientRect()];
    const offset = (/** @type {"x" | "y"} */ axis, /** @type {"width" | "height"} */ size) => {
      const fromMiddle = place[axis] + place[size] / 2 - frame[axis] - frame[size] / 2;
      return Math.abs(fromMiddle) > 0.38 * frame[size] ? fromMiddle : 0;
    };
    this.canvas.scrollBy(offset("x", "width"), offset("y", "height"));
  }

  /** @param {string} how `in`, `out` or `fit` */
  zoom(how) {
    if (!this.svg) return;
    this.zoomed = how;
    const { width, height } = this.svg.viewBox.baseVal;
    const { clientWidth, clientHeight } = this.canvas;
    const toFit = Math.min((clientWidth - 8) / width, (clientHeight - 8) / height);
    const stepped = this.scale * (how === "in" ? ZOOM_STEP : 1 / ZOOM_STEP);
    this.resize(Math.min(4, how === "fit" ? toFit : Math.max(Math.min(toFit, 1), stepped)));
  }

  /** @param {number} scale What was in the middle of the canvas stays there. */
  resize(scale) {
    const { canvas, svg } = this;
    if (!svg) return;
    const across = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
    const down = (canvas.scrollTop + canvas.clientHeight / 2) / canvas.scrollHeight;
    this.scale = scale;
    svg.style.width = `${svg.viewBox.baseVal.width * scale}px`;
    svg.style.height = `${svg.viewBox.baseVal.height * scale}px`;
    canvas.scrollLeft = across * canvas.scrollWidth - canvas.clientWidth / 2;
    canvas.scrollTop = down * canvas.scrollHeight - canvas.clientHeight / 2;
  }

  /** @param {string} format `svg` or `dot` */
  save(format) {
    if (format === "svg" && !this.svg) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([format === "svg" ? this.picture : this.wanted]));
    link.download = `${this.figure.dataset.side ?? "diagram"}-diagram.${format}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}

/**
 * Makes each state with undrawn transitions a link to the neighbourhood around it.
 * @param {SVGSVGElement} svg
 * @param {string} side
 */
function linkPartialStates(svg, side) {
  for (const state of svg.querySelectorAll(".partial")) {
    const number = state.id.slice(1);
    const link = document.createElementNS(svg.namespaceURI, "a");
    const aim = () => {
      const address = new URL(location.href);
      address.searchParams.set(side, number);
      address.hash = "automata";
      link.setAttribute("href", address.href);
    };
    aim();
    // The page's address may have changed since.
    link.addEventListener("click", aim);
    link.setAttribute("aria-label", `Go on from state ${state.textContent?.trim()}`);
    state.replaceWith(link);
    link.append(state);
  }
}

/** @type {WeakMap<Element, Diagram>} */
const diagrams = new WeakMap();

function updateAll() {
  for (const canvas of document.querySelectorAll("figure.diagram > .canvas")) {
    if (!(canvas instanceof HTMLElement && canvas.parentElement)) continue;
    const diagram = diagrams.get(canvas) ?? new Diagram(canvas.parentElement, canvas);
    diagrams.set(canvas, diagram);
    void diagram.update();
  }
}

document.addEventListener("htmx:after:swap", updateAll);
updateAll();
