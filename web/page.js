// The page around the canvas, for src/platform/web/page.rs. Workers import this too, and have no document.

/** A paste's text is for the key press that caused it, if that asks within this many milliseconds. */
const PASTE_LIFE = 2000;

/** @type {{text: string, time: number} | null} */
let pasted = null;
let hasFailed = false;

/** Decides which events are the program's and which the browser's. */
export function listen() {
  canvas().addEventListener("keydown", (event) => {
    // Left alone, Ctrl+V brings a paste event, which gives the text with no question about permission.
    const isPaste = (event.ctrlKey || event.metaKey) && event.code === "KeyV";
    // A player must not trap the keyboard of the page around it.
    const isLeaving = event.key === "Tab" && isEmbedded();
    if (!isPaste && !isLeaving && event.key !== "F12") event.preventDefault();
  });
  for (const type of ["contextmenu", "wheel"]) {
    canvas().addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }
  canvas().addEventListener("pointerdown", () => canvas().focus({ preventScroll: true }));
  document.addEventListener("paste", (event) => {
    pasted = { text: event.clipboardData?.getData("text/plain") ?? "", time: performance.now() };
  });
  // Otherwise the browser would leave the page for the file.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
  // Leaving autosaves any edits.
  addEventListener("hashchange", () => location.reload());

  if (isEmbedded()) {
    const link = element("a");
    link.href = `${address()}#${fragment().split("&").filter((part) => !isEmbedFlag(part)).join("&")}`;
    link.hidden = false;
  } else {
    canvas().focus();
  }
}

/**
 * Makes winit size the canvas from the display's scale, as it does in Safari. The size that it otherwise asks for
 * ignores a scale that Chromium emulates, so in the developer tools' phone view the controls would not fit.
 */
export function sizeCanvasByScale() {
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
}

/**
 * index.html has one element of each kind that is asked for.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag) {
  return document.getElementsByTagName(tag)[0];
}

/**
 * @param {string} part
 * @returns {boolean}
 */
function isEmbedFlag(part) {
  return part.split("=")[0] === "embed";
}

/** @returns {boolean} */
function isEmbedded() {
  return fragment().split("&").some(isEmbedFlag);
}

/** @returns {HTMLCanvasElement} */
export function canvas() {
  return element("canvas");
}

/** @returns {string} */
export function address() {
  return location.href.split("#")[0];
}

/** @returns {string} */
export function fragment() {
  return location.hash.slice(1);
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/** @returns {boolean} */
export function isMac() {
  return /^(Mac|iP)/.test(navigator.platform);
}

/** @returns {number | undefined} */
export function deviceMemory() {
  return /** @type {{deviceMemory?: number}} */ (navigator).deviceMemory;
}

/** @param {number} share */
export function showProgress(share) {
  element("progress").value = share;
}

export function showCanvas() {
  const cover = element("aside");
  if (!cover.hidden && !hasFailed) {
    cover.hidden = true;
    performance.mark("first frame");
  }
}

/** @param {string} text */
export function showFailure(text) {
  if (hasFailed) return;
  hasFailed = true;
  element("p").textContent = `Lifescope cannot run: ${text}.`;
  element("progress").hidden = true;
  element("aside").hidden = false;
}

/** @returns {Uint8Array} What has just been drawn on the canvas, as RGBA. */
export function readCanvas() {
  const { width, height } = canvas();
  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!copy) throw new Error("the canvas cannot be copied");
  copy.drawImage(canvas(), 0, 0);
  return new Uint8Array(copy.getImageData(0, 0, width, height).data.buffer);
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @returns {Promise<void>} */
export function nextHiding() {
  return new Promise((resolve) => document.addEventListener("visibilitychange", () => resolve(), { once: true }));
}

/** @returns {Promise<string>} */
export async function readClipboard() {
  // A paste event comes only after its key has been handled.
  await sleep(0);
  const paste = pasted;
  pasted = null;
  return paste && performance.now() - paste.time < PASTE_LIFE ? paste.text : clipboard().readText();
}

/** @param {string} text */
export async function writeClipboard(text) {
  await clipboard().writeText(text);
}

/** @returns {Clipboard} */
function clipboard() {
  if (!navigator.clipboard) throw new Error("the browser keeps the clipboard from a page that is not on HTTPS");
  return navigator.clipboard;
}
