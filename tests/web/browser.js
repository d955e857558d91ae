// Serves the built page on the loopback, and starts headless Chromium. The benchmark uses this too.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const BUILDS = path.resolve(fileURLToPath(new URL("../..", import.meta.url)), process.env.CARGO_TARGET_DIR ?? "target");

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const QUIET = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** Both APIs run on Chromium's software driver. */
const GRAPHICS = {
  webgpu: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  webgl2: ["--disable-gpu"],
  neither: ["--disable-gpu", "--disable-3d-apis"],
};

/**
 * @param {Record<string, string | Buffer>} extras Further files, by path.
 * @returns {Promise<{address: string, requests: http.IncomingMessage[], close: () => void}>}
 */
export async function serve(extras = {}) {
  /** @type {http.IncomingMessage[]} */
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request);
    const name = path.basename(new URL(request.url ?? "", "http://localhost").pathname) || "index.html";
    const file = path.join(BUILDS, "web", name);
    const body = extras[`/${name}`] ?? (fs.existsSync(file) ? fs.readFileSync(file) : null);
    response.writeHead(body === null ? 404 : 200, { "Content-Type": TYPES[path.extname(name)] ?? "text/plain" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}/`, requests, close: () => server.close() };
}

/**
 * @param {keyof typeof GRAPHICS} graphics
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(graphics) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = process.env.CHROMIUM ?? folders.map((folder) => path.join(folder, "chromium")).find(fs.existsSync);
  if (!executablePath) throw new Error("install Chromium (Debian's package is chromium), or name it in $CHROMIUM");
  return chromium.launch({ executablePath, args: [...QUIET, ...GRAPHICS[graphics]] });
}
