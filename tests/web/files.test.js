// Files, the clipboard and the browser's storage.

import assert from "node:assert/strict";
import fs from "node:fs";
import zlib from "node:zlib";
import { withBrowser } from "./visitor.js";

async function settingsOf(visitor) {
  const stored = await visitor.page.evaluate(() => localStorage["lifescope-1:/lifescope/config/settings.json"]);
  return JSON.parse(zlib.gunzipSync(Buffer.from(stored.split(" ")[1], "base64")));
}

withBrowser("webgl2", (visit) => {
  visit("patterns come from the clipboard, the file dialog and a drop", async (visitor) => {
    const { page } = visitor;
    await visitor.open("pattern=glider&paused");
    assert.match(await visitor.copied("Control+a", "Control+c"), /bo\$2bo\$3o!/);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), visitor.press("Control+o")]);
    await chooser.setFiles({ name: "row.rle", mimeType: "text/plain", buffer: Buffer.from("7o!") });
    await visitor.titleHas("pop 7");
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["9o!"], "longer.rle"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await visitor.titleHas("longer.rle");
    await page.evaluate(() => navigator.clipboard.writeText("11o!"));
    await visitor.press("Alt+t", "Control+v", "d");
    await visitor.titleHas("pop 11");
  });

  visit("a reload keeps settings and offers unsaved edits", async (visitor) => {
    await visitor.open("pattern=glider&paused");
    await visitor.press("g");
    await visitor.rest();
    await visitor.page.mouse.click(200, 200, { button: "right" });
    await visitor.titleHas("pop 6");
    await visitor.page.reload();
    await visitor.firstFrame();
    await visitor.titleHas("pop 5");
    await visitor.screenshot("recovery");
    await visitor.press("Enter");
    await visitor.titleHas("pop 6");
    assert.equal((await settingsOf(visitor)).grid, false);
  });

  visit("storage of the first version still opens", async (visitor) => {
    const stored = JSON.parse(fs.readFileSync(new URL("storage-1.json", import.meta.url), "utf8"));
    await visitor.page.goto(`${visitor.site.address}errors.js`);
    await visitor.page.evaluate((stored) => void Object.assign(localStorage, stored), stored);
    await visitor.open("pattern=block&paused");
    await visitor.rest();
    await visitor.press("Enter");
    await visitor.titleHas("gen 6 · pop 6");
    // The grid was off.
    await visitor.press("g");
    await visitor.poll(async () => (await settingsOf(visitor)).grid, () => "the grid did not come on");
  });

  visit("a browser that refuses storage brings a warning, and the page works", async (visitor) => {
    await visitor.page.addInitScript(() => {
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    });
    await visitor.open("pattern=glider&paused");
    await visitor.press("g", "Space");
    await visitor.isWarned(/refuses this site storage/);
    await visitor.titleHas("gen 1 ");
  });
});
