// Turns DOT into SVG in workers, so that a slow graph freezes nothing and can be ended.

const LAYOUT_SECONDS = 20;
/** Starting Graphviz takes a while, so a layout that is no longer wanted gets this long to end. */
const GRACE_SECONDS = 0.5;

/** @type {Worker[]} */
const idleWorkers = [];

/**
 * @param {string} dot
 * @param {AbortSignal} signal Fires when the picture is no longer wanted.
 * @returns {Promise<string>}
 */
export function layOut(dot, signal) {
  const worker = idleWorkers.pop() ?? new Worker("/static/diagram-worker.js", { type: "module" });
  return new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ cause) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", hurry);
      worker.terminate();
      reject(new Error(cause));
    };
    const endAfter = (/** @type {number} */ seconds) =>
      setTimeout(() => fail("it took too long"), seconds * 1000);
    const hurry = () => {
      clearTimeout(timer);
      timer = endAfter(GRACE_SECONDS);
    };
    let timer = endAfter(LAYOUT_SECONDS);
    signal.addEventListener("abort", hurry);
    worker.onerror = () => fail("Graphviz did not start");
    worker.onmessage = (/** @type {MessageEvent<{svg?: string, error?: string}>} */ { data }) => {
      if (!data.svg) return fail(data.error ?? "Graphviz gave no picture");
      clearTimeout(timer);
      signal.removeEventListener("abort", hurry);
      idleWorkers.push(worker);
      resolve(data.svg);
    };
    worker.postMessage(dot);
  });
}
