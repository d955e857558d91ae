// Measures the built page in headless Chromium for race_web.py, and prints JSON.
//
//   first-frame GRAPHICS RUNS                          the seconds to each first frame, each in a new browser
//   step RUNS ENGINE GENERATIONS OUTPUT FILE...        the seconds of each run, each in a new worker

import fs from "node:fs";
import path from "node:path";
import { launch, serve } from "../tests/web/browser.js";

const WORKER = `
import { initSync, timeRun } from "./lifescope.js";
onmessage = ({ data: { module, files, engine, generations } }) => {
  initSync({ module });
  const { seconds, macrocell } = timeRun(files, engine, generations);
  postMessage({ seconds, macrocell });
};`;

/**
 * @param {"webgpu" | "webgl2"} graphics
 * @returns {Promise<number>}
 */
async function timeFirstFrame(graphics) {
  const site = await serve();
  const browser = await launch(graphics);
  const page = await browser.newPage();
  await page.goto(site.address);
  const mark = await page.waitForFunction(() => performance.getEntriesByName("first frame")[0]?.startTime);
  const milliseconds = await mark.jsonValue();
  await browser.close();
  site.close();
  return milliseconds / 1000;
}

/**
 * Runs in the page. The workers share one module, as the page's own do.
 * @param {{runs: number, engine: string, generations: string, names: string[]}} work
 * @returns {Promise<{seconds: number[], macrocell: string}>}
 */
async function stepInWorkers({ runs, engine, generations, names }) {
  const module = await WebAssembly.compile(await (await fetch("lifescope_bg.wasm")).arrayBuffer());
  const files = [];
  for (const name of names) files.push({ name, bytes: new Uint8Array(await (await fetch(name)).arrayBuffer()) });
  const seconds = [];
  let macrocell = "";
  for (let run = 0; run < runs; run++) {
    const worker = new Worker("timed.js", { type: "module" });
    worker.postMessage({ module, files, engine, generations });
    const { data } = await new Promise((resolve, reject) => {
      worker.onmessage = resolve;
      worker.onerror = (event) => reject(new Error(event.message));
    });
    worker.terminate();
    seconds.push(data.seconds);
    macrocell = data.macrocell;
  }
  return { seconds, macrocell };
}

/**
 * @param {string[]} words
 * @returns {Promise<number[]>}
 */
async function timeSteps([runs, engine, generations, output, ...files]) {
  const served = Object.fromEntries(files.map((file) => [`/${path.basename(file)}`, fs.readFileSync(file)]));
  const site = await serve({ ...served, "/timed.js": WORKER, "/empty.html": "" });
  const browser = await launch("neither");
  try {
    const page = await browser.newPage();
    await page.goto(`${site.address}empty.html`);
    const names = files.map((file) => path.basename(file));
    const { seconds, macrocell } = await page.evaluate(stepInWorkers, { runs: Number(runs), engine, generations, names });
    fs.writeFileSync(output, macrocell);
    return seconds;
  } finally {
    await browser.close();
    site.close();
  }
}

const [command, ...words] = process.argv.slice(2);
if (command === "step") {
  console.log(JSON.stringify(await timeSteps(words)));
} else {
  const seconds = [];
  for (let run = 0; run < Number(words[1]); run++) {
    seconds.push(await timeFirstFrame(words[0] === "webgpu" ? "webgpu" : "webgl2"));
  }
  console.log(JSON.stringify(seconds));
}
