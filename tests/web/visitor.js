// Visits the built page as a person would: by keys, clicks and what can be seen.

import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { BUILDS, launch, serve } from "./browser.js";

export const OUTPUTS = path.join(BUILDS, "web-tests");
/** Only a failure waits this long. */
const PATIENCE = 60_000;

fs.mkdirSync(OUTPUTS, { recursive: true });

/** Defines tests that share a browser and a site. `define` gets a function like `test`, whose work gets a visitor. */
export function withBrowser(graphics, define, extraFiles = {}) {
  describe(graphics, () => {
    let browser, site;
    before(async () => {
      site = await serve(extraFiles);
      browser = await launch(graphics);
    });
    after(async () => {
      site.close();
      await browser?.close();
    });
    define((name, work, options = {}) => test(name, () => Visitor.during(browser, site, options, work)));
  });
}

export class Visitor {
  /** Runs `work` with a visitor who has stored nothing. It fails if the page throws. */
  static async during(browser, site, options, work) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions, ...options });
    context.setDefaultTimeout(PATIENCE);
    const page = await context.newPage();
    const thrown = new Promise((_, reject) => page.on("pageerror", reject));
    try {
      await Promise.race([work(new Visitor(page, site)), thrown]);
    } finally {
      await context.close();
    }
  }

  constructor(page, site) {
    this.page = page;
    this.site = site;
    /** The warnings and errors that the window has shown. */
    this.warnings = [];
    page.on("console", (message) => message.type() === "warning" && this.warnings.push(message.text()));
  }

  async open(fragment) {
    await this.page.goto("about:blank");
    await this.page.goto(`${this.site.address}#${fragment}`);
    await this.firstFrame();
  }

  async firstFrame() {
    await this.until(() => document.querySelector("#cover").hidden || document.querySelector("progress").hidden);
    if (await this.page.isVisible("#cover")) throw new Error(await this.page.textContent("#message"));
  }

  until(condition, argument) {
    return this.page.waitForFunction(condition, argument, { polling: 100 });
  }

  async titleHas(text) {
    await this.until((text) => document.title.includes(text), text).catch(async () => {
      throw new Error(`the title never had '${text}', and is '${await this.page.title()}'`);
    });
  }

  async isWarned(pattern) {
    await this.poll(() => this.warnings.some((text) => pattern.test(text)), () => `no ${pattern} in: ${this.warnings}`);
  }

  /** Gives the first answer of `ask` that is not false. */
  async poll(ask, describeFailure) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await this.page.waitForTimeout(100)) {
      const answer = await ask();
      if (answer !== false) return answer;
    }
    throw new Error(describeFailure());
  }

  /** Until the window has nothing more to draw. */
  async rest() {
    await this.page.waitForTimeout(600);
    await this.titleHas("· 0 FPS");
  }

  async press(...chords) {
    for (const chord of chords) await this.page.keyboard.press(chord);
  }

  /** Gives the clipboard's text once the chords have replaced it. */
  async copied(...chords) {
    await this.page.evaluate(() => navigator.clipboard.writeText("?"));
    await this.press(...chords);
    const read = async () => {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      return text !== "?" && text;
    };
    return this.poll(read, () => `${chords} copied nothing`);
  }

  /** The middle cell and the zoom, as a link has them. */
  async view() {
    const [, x, y, zoom] = (await this.copied("Control+k")).match(/&at=(-?\d+),(-?\d+)&zoom=([-\d.]+)/).map(Number);
    return { x, y, zoom };
  }

  /** Opens a dialog for a file's name, and gives the bytes that come of it. */
  async download(chord, name) {
    await this.press(chord);
    return this.saveAs(name);
  }

  /** The same, once the dialog has been asked for. */
  async saveAs(name) {
    await this.rest();
    await this.page.keyboard.type(name);
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("Enter")]);
    return fs.readFileSync(await download.path());
  }

  /** How many colours a PNG or a GIF's first frame has, as the browser decodes it. */
  colorsIn(file) {
    return this.page.evaluate(async (base64) => {
      const picture = await createImageBitmap(await (await fetch(`data:;base64,${base64}`)).blob());
      const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      canvas.drawImage(picture, 0, 0);
      return new Set(new Uint32Array(canvas.getImageData(0, 0, picture.width, picture.height).data.buffer)).size;
    }, file.toString("base64"));
  }

  screenshot(name) {
    return this.page.screenshot({ path: path.join(OUTPUTS, `${name}.png`) });
  }
}
