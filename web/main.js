// Loads the program into the page, and starts it.

import init, { startPage } from "./lifescope.js";
import { messageOf } from "./errors.js";
import { listen, showFailure, showProgress, sizeCanvasByScale } from "./page.js";
import { findLocks } from "./storage.js";
import { shareModule } from "./workers.js";

/** @returns {Promise<WebAssembly.Module>} */
async function compile() {
  const response = await fetch(new URL("lifescope_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`its server answered ${response.status}`);
  // A compressed response gives a length that the bytes which arrive here do not add up to.
  const length = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  let arrived = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      arrived += chunk.length;
      if (length > 0) showProgress(arrived / length);
      stream.enqueue(chunk);
    },
  });
  // Not every host knows this type.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

try {
  listen();
  sizeCanvasByScale();
  const module = await compile();
  shareModule(module);
  await Promise.all([init({ module_or_path: module }), findLocks()]);
  await startPage();
} catch (error) {
  showFailure(`the program cannot be loaded: ${messageOf(error)}`);
}
