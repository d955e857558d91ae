// Serves the built page on the loopback, and visits it in headless Chromium.

const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { chromium } = require("playwright-core");

const BUILDS = process.env.LIFESCOPE_BUILDS;
/** Only a failure waits this long. */
const PATIENCE = 120_000;
const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const GRAPHICS = {
  webgpu: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  webgl2: ["--disable-gpu"],
  neither: ["--disable-gpu", "--disable-3d-apis"],
};

/** `extras` has further files by path. Every request is kept in `requests`. */
async function serve(extras = {}) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request);
    const name = request.url === "/" ? "index.html" : path.basename(request.url);
    const file = path.join(BUILDS, "web", name);
    const body = extras[request.url] ?? (fs.existsSync(file) ? fs.readFileSync(file) : null);
    response.writeHead(body === null ? 404 : 200, { "Content-Type": TYPES[path.extname(name)] ?? "text/plain" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { address: `http://127.0.0.1:${server.address().port}/`, requests, close: () => server.close() };
}

function launch(graphics) {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: [...QUIET, ...GRAPHICS[graphics]] });
}

class Visitor {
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
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await this.page.waitForTimeout(100)) {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      if (text !== "?") return text;
    }
    throw new Error(`${chords} copied nothing`);
  }

  /** The middle cell and the zoom, as a link has them. */
  async view() {
    const [, x, y, zoom] = (await this.copied("Control+k")).match(/&at=(-?\d+),(-?\d+)&zoom=([-\d.]+)/).map(Number);
    return { x, y, zoom };
  }

  /** Opens a dialog for a file's name, and gives the bytes that come of it. */
  async download(chord, name) {
    await this.press(chord);
    await this.page.waitForTimeout(1500);
    await this.page.keyboard.type(name);
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("Enter")]);
    return fs.readFileSync(await download.path());
  }

  screenshot(name) {
    return this.page.screenshot({ path: path.join(BUILDS, "web-tests", `${name}.png`) });
  }
}

module.exports = { BUILDS, Visitor, launch, serve };
