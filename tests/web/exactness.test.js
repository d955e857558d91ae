// The page's cells, against the desktop program's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BUILDS } from "./browser.js";
import { OUTPUTS, withBrowser } from "./visitor.js";

const PROGRAM = process.env.LIFESCOPE ?? path.join(BUILDS, "debug", "lifescope");
const CLASSIC = ["cell-list", "hash-map", "single-array", "dynamic-array", "neighbor-tracking", "chunk-memo"];

/** Each is an engine, a pattern, its rule and a generation. */
const CASES = [
  ...CLASSIC.map((engine) => [engine, "soup:16x16", "B3/S23", "30"]),
  ["tiles", "soup:64x64", "B3/S23", "200"],
  ["tiles", "soup:40x40", "B2/S34H:T50,44", "60"],
  ["hashlife", "soup:64x64", "B3/S2-i34q", "100"],
  ["streamlife", "soup:32x32", "B3/S23", "5000"],
  ["tiles", "soup:48x48", "345/2/4", "40"],
  ["dense", "soup:48x48", "345/2/4:T60,60", "40"],
  ["running-sums", "soup:40x40", "R5,C0,M1,S34..58,B34..45,NM", "12"],
  ["diagram", "langtons-loop", null, "100"],
  ["changes", "langtons-loop", null, "300"],
  ["auto", "soup:32x32", "LifeHistory", "100"],
  ["auto", "soup:32x32", "B0123478/S01234678", "51"],
  ["auto", "gosper-gun", null, "2^1000"],
];

/** The macrocell, without comments, that the desktop program writes after `run` with these arguments. */
function onDesktop(...args) {
  const file = path.join(OUTPUTS, "desktop.mc");
  execFileSync(PROGRAM, ["run", ...args, "--keep-states", "-o", file]);
  return fs.readFileSync(file, "utf8").replace(/^#[CNOD].*\n/gm, "");
}

withBrowser("webgl2", (visit) => {
  for (const [engine, pattern, rule, gens] of CASES) {
    visit(`${engine} takes ${pattern} in ${rule ?? "its rule"} to generation ${gens}`, async (visitor) => {
      await visitor.open(`pattern=${pattern}${rule ? `&rule=${rule}` : ""}&engine=${engine}&gens=${gens}&paused`);
      await visitor.until(() => !document.title.includes("gen 0 ") && document.title.includes("· 0 gen/s"));
      await visitor.rest();
      assert.match(await visitor.page.title(), new RegExp(` · ${engine}`));
      const saved = path.join(OUTPUTS, "page.mc");
      fs.writeFileSync(saved, await visitor.download("Control+Shift+S", "saved.mc"));
      assert.equal(onDesktop(saved), onDesktop(pattern, ...(rule ? ["--rule", rule] : []), "--gens", gens));
    }, { viewport: { width: 640, height: 400 } });
  }
});
