// Takes DOT and answers with SVG, or with an error.

import { instance } from "./vendor/viz/viz.js";

const started = instance();

self.onmessage = async (/** @type {MessageEvent<string>} */ event) => {
  try {
    const graphviz = await started;
    self.postMessage({ svg: graphviz.renderString(event.data, { format: "svg" }) });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
