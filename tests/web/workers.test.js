// The page while its workers are busy, and after they die.

import assert from "node:assert/strict";
import { withBrowser } from "./visitor.js";

/** After a worker's death the run must be at one of its checkpoints, and able to go on. */
async function assertCarriesOn(visitor, latest) {
  await visitor.rest();
  const generation = Number((await visitor.page.title()).match(/gen ([\d,]+)/)[1].replace(",", ""));
  assert.ok(generation <= latest);
  await visitor.press("Space");
  await visitor.titleHas(`gen ${(generation + 1).toLocaleString("en")} `);
}

withBrowser("webgl2", (visit) => {
  visit("the page answers during a long jump", async (visitor) => {
    await visitor.open("pattern=soup:1024x1024&rule=B34/S34&engine=tiles&gens=1e9&paused");
    await visitor.until(() => /gen [1-9]/.test(document.title));
    await visitor.press("Alt+t");
    await visitor.titleHas("gen 0 · pop 0");
  });

  visit("a run outlives its worker", async (visitor) => {
    await visitor.open("pattern=acorn&gens=1000&paused");
    await visitor.titleHas("gen 1,000");
    await visitor.rest();
    const [worker] = visitor.page.workers();
    await worker.evaluate(() => void setTimeout(() => reportError(new Error("on purpose"))));
    await visitor.isWarned(/on purpose/);
    await visitor.screenshot("worker-died");
    await assertCarriesOn(visitor, 1000);
  });

  visit("a run outlives a want of memory", async (visitor) => {
    await visitor.open("pattern=acorn&engine=tiles&gens=1000&paused");
    await visitor.titleHas("gen 1,000");
    await visitor.rest();
    const [worker] = visitor.page.workers();
    await worker.evaluate(async () => {
      const { memory } = (await import("./inside.js")).state;
      const MOST_PAGES = 65536;
      memory.grow(MOST_PAGES - memory.grow(0));
    });
    await visitor.press("5", "8");
    await visitor.isWarned(/memory/);
    await assertCarriesOn(visitor, 1000);
  });

  visit("a job in another worker finds where a run settles", async (visitor) => {
    await visitor.open("pattern=diehard&paused");
    await visitor.press("Shift+S", "Enter");
    await visitor.titleHas("gen 130 · pop 0 · 0 gen/s");
  });
});
