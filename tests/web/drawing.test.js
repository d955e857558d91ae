// The canvas, on each graphics API.

import assert from "node:assert/strict";
import path from "node:path";
import { BUILDS } from "./browser.js";
import { withBrowser } from "./visitor.js";

const canvasSize = () => `${document.querySelector("canvas").width}x${document.querySelector("canvas").height}`;

for (const graphics of ["webgpu", "webgl2"]) {
  withBrowser(graphics, (visit) => {
    visit("it draws, and keys and clicks work", async (visitor) => {
      const { page } = visitor;
      await visitor.open("pattern=acorn&gens=5206&paused");
      assert.ok(await page.evaluate((kind) => document.querySelector("canvas").getContext(kind) !== null, graphics));
      await visitor.titleHas("gen 5,206 · pop 633");
      await visitor.press("Space");
      await visitor.titleHas("gen 5,207");
      await visitor.press("Backspace");
      await visitor.titleHas("gen 5,206");
      assert.ok((await visitor.colorsIn(await visitor.screenshot(`${graphics}-acorn`))) > 50);

      await visitor.press("Alt+t");
      await visitor.titleHas("gen 0 · pop 0");
      await visitor.rest();
      await page.mouse.click(600, 300);
      await visitor.titleHas("pop 1 ");
      await visitor.press("Control+z");
      await visitor.titleHas("pop 0 ");
      await visitor.press("Alt+PageUp");
      await visitor.titleHas("gen 5,206 · pop 633");
    });

    visit("a picture is downloaded", async (visitor) => {
      await visitor.open("pattern=pulsar&paused");
      await visitor.rest();
      const png = await visitor.download("Control+e", "pulsar.png");
      assert.ok((await visitor.colorsIn(png)) >= 3, "the picture has a background, cells and grid lines");
    });

    visit("the canvas follows the window's size", async (visitor) => {
      await visitor.open("pattern=pulsar&paused");
      assert.equal(await visitor.page.evaluate(canvasSize), "1280x720");
      await visitor.page.setViewportSize({ width: 700, height: 500 });
      await visitor.until(`(${canvasSize})() === "700x500"`);
      await visitor.rest();
      await visitor.screenshot(`${graphics}-resized`);
    });
  });
}

withBrowser("webgl2", (visit) => {
  visit("the canvas has the display's own pixels, and clicks land where they are made", async (visitor) => {
    await visitor.open("rle=o!&at=0,0&zoom=5&paused");
    await visitor.until(`(${canvasSize})() === "1400x1000"`);
    await visitor.rest();
    await visitor.screenshot("dense-display");
    await visitor.page.mouse.click(355, 250, { button: "right" });
    await visitor.titleHas("pop 0 ");
  }, { viewport: { width: 700, height: 500 }, deviceScaleFactor: 2 });

  visit("the canvas follows a change of the display's scale", async (visitor) => {
    const { page } = visitor;
    await visitor.open("rle=o!&at=0,0&zoom=5&paused");
    assert.equal(await page.evaluate(canvasSize), "700x500");
    const tools = await page.context().newCDPSession(page);
    // Chromium tells a page of an emulated scale only when the size changes too.
    await tools.send("Emulation.setDeviceMetricsOverride", { width: 600, height: 400, deviceScaleFactor: 2, mobile: false });
    await visitor.until(`(${canvasSize})() === "1200x800"`);
    await visitor.rest();
    await page.mouse.click(305, 200, { button: "right" });
    await visitor.titleHas("pop 0 ");
  }, { viewport: { width: 700, height: 500 } });

  visit("a loading bar shows until the first frame", async (visitor) => {
    const { page } = visitor;
    const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
    await page.goto(visitor.site.address);
    const download = await held;
    assert.ok(await page.isVisible("progress"));
    await visitor.screenshot("loading");
    await download.fulfill({ path: path.join(BUILDS, "web", "lifescope_bg.wasm") });
    await visitor.firstFrame();
    assert.ok(await page.isHidden("progress"));
    assert.equal(await page.evaluate(() => document.querySelector("progress").value), 1);
  });
});

withBrowser("neither", (visit) => {
  visit("a browser that cannot draw is told so", async (visitor) => {
    await assert.rejects(visitor.open(""), /neither WebGPU nor WebGL2/);
  });
});
