// What the page's address can ask for.

import assert from "node:assert/strict";
import { withBrowser } from "./visitor.js";

const FILES = {
  "/glider.rle": "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
  "/huge.rle": Buffer.alloc(129 << 20, "b"),
  "/host.html": `<iframe src="/#pattern=glider&embed" width="500" height="320"></iframe>`,
};

withBrowser("webgl2", (visit) => {
  visit("a copied link brings back the pattern and the view", async (visitor) => {
    await visitor.open("pattern=r-pentomino&rule=B36/S23&gens=5&paused");
    await visitor.titleHas("gen 5 ");
    await visitor.press("[", "ArrowLeft");
    await visitor.rest();
    const link = await visitor.copied("Control+k");
    await visitor.open(link.split("#")[1]);
    await visitor.rest();
    await visitor.titleHas("gen 5 ");
    assert.equal(await visitor.copied("Control+k"), link);
  });

  visit("a pattern may be too large for a link", async (visitor) => {
    await visitor.open("pattern=soup:1000x1000&paused");
    await visitor.press("Control+k");
    await visitor.isWarned(/too large/);
  });

  for (const [fragment, warning] of [
    ["pattern=%3Cb%3Eacron", /cannot open the link: .*<b>acron/],
    ["v1=H4sIAAAA*", /damaged or cut short/],
    ["pattern=glider&engine=gpu", /the gpu engine needs the desktop program/],
    ["url=/absent.rle", /answered 404/],
    ["url=/huge.rle", /no more than 128 MiB/],
    ["url=data:,3o!", /only http and https/],
  ]) {
    visit(`${fragment} gives a message and an empty universe`, async (visitor) => {
      await visitor.open(fragment);
      await visitor.isWarned(warning);
      await visitor.titleHas("gen 0 · pop 0");
      assert.equal(await visitor.page.locator("b").count(), 0);
    });
  }

  visit("an address is fetched without credentials, and runs once it has advanced", async (visitor) => {
    const { page, site } = visitor;
    await page.context().addCookies([{ name: "name", value: "value", url: site.address }]);
    await visitor.open("url=/glider.rle&gens=1000");
    await visitor.until(() => /gen 1,\d\d[1-9] · pop 5/.test(document.title));
    const sent = (url) => site.requests.findLast((request) => request.url === url).headers.cookie;
    assert.deepEqual([sent("/"), sent("/glider.rle")], ["name=value", undefined]);
  });

  visit("a player runs in a frame, stores nothing, and links to the whole window", async ({ page, site }) => {
    await page.goto(`${site.address}host.html`);
    const [player] = page.mainFrame().childFrames();
    await player.waitForFunction(() => /gen [1-9]\d* · pop 5/.test(document.title));
    assert.equal(await player.getAttribute("#whole", "href"), `${site.address}#pattern=glider`);
    assert.equal(await page.evaluate(() => localStorage.length), 0);
  });
}, FILES);
