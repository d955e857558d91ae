// The page, as a visitor uses it. `scripts/test-web` runs these.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, describe, test } = require("node:test");
const { BUILDS, Visitor, launch, serve } = require("./visitor.cjs");

const GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/** The macrocell, without comments, that the desktop program writes after `run` with these arguments. */
function natively(...args) {
  const program = process.env.LIFESCOPE ?? path.join(BUILDS, "debug", "lifescope");
  const file = path.join(BUILDS, "web-tests", "native.mc");
  execFileSync(program, ["run", ...args, "--keep-states", "-o", file]);
  return fs.readFileSync(file, "utf8").split("\n").filter((line) => !/^#[CNOD]/.test(line)).join("\n");
}

function withBrowser(graphics, define) {
  describe(graphics, () => {
    let browser, site;
    before(async () => {
      site = await serve({ "/glider.rle": GLIDER });
      browser = await launch(graphics);
    });
    after(async () => {
      await browser.close();
      site.close();
    });
    define((name, work, options = {}) => test(name, () => Visitor.during(browser, site, options, work)));
  });
}

for (const graphics of ["webgpu", "webgl2"]) {
  withBrowser(graphics, (visit) => {
    visit(`${graphics} draws, and keys and clicks work`, async (visitor) => {
      const { page } = visitor;
      await visitor.open("pattern=acorn&gens=5206&paused");
      assert.ok(await page.evaluate((kind) => document.querySelector("canvas").getContext(kind) !== null, graphics));
      await visitor.titleHas("gen 5,206 · pop 633");
      await visitor.press("Space");
      await visitor.titleHas("gen 5,207");
      await visitor.press("Backspace");
      await visitor.titleHas("gen 5,206");
      await visitor.screenshot(`${graphics}-acorn`);

      await visitor.press("Alt+t");
      await visitor.titleHas("gen 0 · pop 0");
      await visitor.rest();
      await page.mouse.click(600, 300);
      await visitor.titleHas("pop 1 ");
    });

    visit(`${graphics} downloads a picture`, async (visitor) => {
      await visitor.open("pattern=pulsar&paused");
      await visitor.rest();
      const png = await visitor.download("Control+e", "pulsar.png");
      fs.writeFileSync(path.join(BUILDS, "web-tests", `${graphics}-export.png`), png);
      const colors = await visitor.page.evaluate(async (bytes) => {
        const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
        canvas.drawImage(picture, 0, 0);
        return new Set(new Uint32Array(canvas.getImageData(0, 0, picture.width, picture.height).data.buffer)).size;
      }, [...png]);
      assert.ok(colors >= 3, "the picture has a background, cells and grid lines");
    });
  });
}

withBrowser("neither", (visit) => {
  visit("a browser that cannot draw is told so", async (visitor) => {
    await assert.rejects(visitor.open(""), /neither WebGPU nor WebGL2/);
  });
});

withBrowser("webgl2", (visit) => {
  for (const [pattern, rule, engine, gens] of [
    ["soup:64x64", "B3/S23", "tiles", "200"],
    ["soup:64x64", "B3/S2-i34q", "hashlife", "100"],
    ["soup:48x48", "345/2/4", "auto", "40"],
    ["soup:40x40", "R5,C0,M1,S34..58,B34..45,NM", "running-sums", "12"],
    ["langtons-loop", null, "diagram", "100"],
    ["gosper-gun", null, "hashlife", "2^1000"],
  ]) {
    visit(`exact: ${pattern} in ${rule ?? "its rule"} on ${engine} to ${gens}`, async (visitor) => {
      const ruleArguments = rule ? ["--rule", rule] : [];
      await visitor.open(`pattern=${pattern}${rule ? `&rule=${rule}` : ""}&engine=${engine}&gens=${gens}&paused`);
      await visitor.until(() => !document.title.includes("gen 0 ") && document.title.includes("· 0 gen/s"));
      await visitor.rest();
      assert.match(await visitor.page.title(), new RegExp(` · ${engine}`));
      const saved = path.join(BUILDS, "web-tests", "saved.mc");
      fs.writeFileSync(saved, await visitor.download("Control+Shift+S", "saved.mc"));
      assert.equal(natively(saved), natively(pattern, ...ruleArguments, "--gens", gens));
    });
  }

  visit("a copied link brings back the pattern and the view", async (visitor) => {
    await visitor.open("pattern=r-pentomino&rule=B36/S23&gens=5&paused");
    await visitor.titleHas("gen 5 ");
    await visitor.press("[", "ArrowLeft");
    await visitor.rest();
    const link = await visitor.copied("Control+k");
    await visitor.open(link.split("#")[1]);
    await visitor.rest();
    assert.equal(await visitor.copied("Control+k"), link);
  });

  visit("a bad link gives an empty universe", async (visitor) => {
    await visitor.open("pattern=%3Cb%3Eacron");
    await visitor.titleHas("gen 0 · pop 0");
    await visitor.screenshot("bad-link");
  });

  visit("an address is fetched without credentials, and runs once it has advanced", async (visitor) => {
    await visitor.page.context().addCookies([{ name: "name", value: "value", url: visitor.site.address }]);
    await visitor.open("url=/glider.rle&gens=1000&embed");
    await visitor.until(() => /gen 1,\d\d[1-9] · pop 5/.test(document.title));
    const sent = (url) => visitor.site.requests.findLast((request) => request.url === url).headers.cookie;
    assert.deepEqual([sent("/"), sent("/glider.rle")], ["name=value", undefined]);
    await visitor.screenshot("embedded");
  }, { viewport: { width: 500, height: 320 } });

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
    const stored = await visitor.page.evaluate(() => localStorage["lifescope-1:/lifescope/config/settings.json"]);
    assert.equal(JSON.parse(require("node:zlib").gunzipSync(Buffer.from(stored.split(" ")[1], "base64"))).grid, false);
  });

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

  visit("a run outlives its worker", async (visitor) => {
    await visitor.open("pattern=acorn&gens=1000&paused");
    await visitor.titleHas("gen 1,000");
    await visitor.rest();
    const [worker] = visitor.page.workers();
    const replaced = visitor.page.waitForEvent("worker");
    await worker.evaluate(() => void setTimeout(() => reportError(new Error("on purpose"))));
    await replaced;
    await visitor.rest();
    await visitor.screenshot("worker-died");
    const generation = Number((await visitor.page.title()).match(/gen ([\d,]+)/)[1].replace(",", ""));
    assert.ok(generation <= 1000);
    await visitor.press("Space");
    await visitor.titleHas(`gen ${(generation + 1).toLocaleString("en")} `);
  });

  visit("a job in another worker finds where a run settles", async (visitor) => {
    await visitor.open("pattern=diehard&paused");
    await visitor.press("Shift+S", "Enter");
    await visitor.titleHas("gen 130 · pop 0 · 0 gen/s");
  });

  visit("a search stops when it is told to, and its haul is stored", async (visitor) => {
    const startOrStop = () => visitor.page.mouse.click(980, 82);
    await visitor.open("pattern=block&paused");
    await visitor.press("Shift+B");
    await visitor.rest();
    await Promise.all([visitor.page.waitForEvent("worker"), startOrStop()]);
    await visitor.page.waitForTimeout(5000);
    await startOrStop();
    await visitor.until(() => Object.keys(localStorage).some((key) => key.includes("/hauls/b3s23 C1 k_")));
    await visitor.rest();
    await visitor.screenshot("search");
  });

  visit("on a phone, one finger pans and two pinch", async (visitor) => {
    await visitor.open("pattern=gosper-gun&paused");
    await visitor.rest();
    await visitor.screenshot("phone");
    const input = await visitor.page.context().newCDPSession(visitor.page);
    const swipe = async (from, to) => {
      const fingers = (xs) => xs.map((x, id) => ({ x, y: 300, id }));
      await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(from) });
      await input.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(to) });
      await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await visitor.rest();
      return visitor.view();
    };
    const first = await visitor.view();
    const panned = await swipe([300], [100]);
    assert.ok(Math.abs(panned.x - first.x - 200 / 2 ** first.zoom) <= 1);
    const pinched = await swipe([150, 250], [100, 300]);
    assert.ok(Math.abs(pinched.zoom - panned.zoom - 1) < 0.02);
  }, { viewport: { width: 390, height: 844 }, hasTouch: true });
});
