// The panels, the tour and the export dialog. The canvas has no elements, so buttons are found by their places.

import assert from "node:assert/strict";
import { withBrowser } from "./visitor.js";

const LIBRARY_SEARCH = [1070, 83];
const OPEN_FIRST_FINDING = [1239, 195];
const START_RACE = [1003, 83];
const SAVE_RACE = [1060, 83];
const SAVE_SAMPLES = [1100, 112];
const START_OR_STOP_SEARCH = [980, 82];
const NEXT_TOUR_STEP = [1173, 594];
const EXPORT = [725, 487];

/** Opens a pattern, presses a key, and waits for what that shows. */
async function begin(visitor, pattern, chord) {
  await visitor.open(`pattern=${pattern}&paused`);
  await visitor.press(chord);
  await visitor.rest();
}

withBrowser("webgl2", (visit) => {
  visit("the library finds a pattern and opens it", async (visitor) => {
    await begin(visitor, "block", "l");
    await visitor.page.mouse.click(...LIBRARY_SEARCH);
    await visitor.rest();
    await visitor.page.keyboard.type("pentadec");
    await visitor.rest();
    await visitor.press("ArrowDown", "Enter");
    await visitor.titleHas("Pentadecathlon");
  });

  visit("identify finds what a gun emits", async (visitor) => {
    await begin(visitor, "gosper-gun", "i");
    await visitor.page.mouse.click(...OPEN_FIRST_FINDING);
    await visitor.titleHas("pop 5 ");
  });

  visit("a race's samples are downloaded", async (visitor) => {
    await begin(visitor, "gosper-gun", "b");
    await Promise.all([visitor.page.waitForEvent("worker"), visitor.page.mouse.click(...START_RACE)]);
    await visitor.rest();
    await visitor.screenshot("race");
    await visitor.page.mouse.click(...SAVE_RACE);
    await visitor.rest();
    await visitor.page.mouse.click(...SAVE_SAMPLES);
    assert.match(String(await visitor.saveAs("race.csv")), /cell-list[^]*chunk-memo/);
  });

  visit("a search stops when it is told to, and its haul is stored", async (visitor) => {
    const { page } = visitor;
    await begin(visitor, "block", "Shift+B");
    await Promise.all([page.waitForEvent("worker"), page.mouse.click(...START_OR_STOP_SEARCH)]);
    await page.waitForTimeout(3000);
    await page.mouse.click(...START_OR_STOP_SEARCH);
    await visitor.until(() => Object.keys(localStorage).some((key) => key.includes("/hauls/b3s23 C1 k_")));
    await visitor.rest();
    await visitor.screenshot("search");
  });

  visit("the tour goes from one engine to the next", async (visitor) => {
    await visitor.open("pattern=block&paused");
    await visitor.press("Shift+F1");
    await visitor.until(() => /cell-list · gen [1-9]\d/.test(document.title));
    await visitor.page.mouse.click(...NEXT_TOUR_STEP);
    await visitor.titleHas("hash-map");
  });

  visit("an animation is downloaded", async (visitor) => {
    await begin(visitor, "pulsar", "Control+Shift+E");
    await visitor.page.mouse.click(...EXPORT);
    const gif = await visitor.saveAs("pulsar.gif");
    const frames = await visitor.page.evaluate(async (bytes) => {
      const decoder = new ImageDecoder({ data: new Uint8Array(bytes), type: "image/gif" });
      await decoder.tracks.ready;
      return decoder.tracks.selectedTrack.frameCount;
    }, [...gif]);
    assert.equal(frames, 3);
    assert.ok((await visitor.colorsIn(gif)) >= 3);
  });
});
