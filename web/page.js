// The page around the canvas, for src/platform/web/page.rs. Workers import this too, and have no document.

/** @typedef {{name: string, bytes: Uint8Array}} GivenFile */

/** A paste's text is for the key press that caused it, if that asks within this many milliseconds. */
const PASTE_LIFE = 2000;
/** A download's bytes are kept for this many milliseconds, for the browser to begin on them. */
const DOWNLOAD_LIFE = 60_000;

/** @type {{text: string, time: number} | null} */
let pasted = null;
let hasFailed = false;

/** Decides which events are the program's and which the browser's. */
export function attend() {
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
    pasted = { text: event.clipboardData.getData("text/plain"), time: performance.now() };
  });
  // Otherwise the browser would leave the page for the file.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
  // Leaving autosaves any edits.
  addEventListener("hashchange", () => location.reload());

  if (isEmbedded()) {
    const link = document.querySelector("#whole");
    link.href = `${address()}#${fragment().split("&").filter((part) => !isEmbedFlag(part)).join("&")}`;
    link.hidden = false;
  } else {
    canvas().focus();
  }
}

/** @param {string} part */
function isEmbedFlag(part) {
  return part.split("=")[0] === "embed";
}

function isEmbedded() {
  return fragment().split("&").some(isEmbedFlag);
}

/** @returns {HTMLCanvasElement} */
export function canvas() {
  return document.querySelector("canvas");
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
  return navigator.deviceMemory;
}

/** @param {number} share */
export function showProgress(share) {
  document.querySelector("progress").value = share;
}

export function showCanvas() {
  const cover = document.querySelector("#cover");
  if (!cover.hidden && !hasFailed) {
    cover.hidden = true;
    performance.mark("first frame");
  }
}

/** @param {string} text */
export function showFailure(text) {
  if (hasFailed) return;
  hasFailed = true;
  document.querySelector("#message").textContent = `Lifescope cannot run: ${text}.`;
  document.querySelector("progress").hidden = true;
  document.querySelector("#cover").hidden = false;
}

/** @returns {Uint8Array} What has just been drawn on the canvas, as RGBA. */
export function readCanvas() {
  const { width, height } = canvas();
  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  copy.drawImage(canvas(), 0, 0);
  return new Uint8Array(copy.getImageData(0, 0, width, height).data.buffer);
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFE);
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

/**
 * @param {string} address
 * @param {number} mostBytes
 * @returns {Promise<Uint8Array>}
 */
export async function fetchBytes(address, mostBytes) {
  const url = new URL(address, location.href);
  if (!["http:", "https:"].includes(url.protocol)) throw new Error("only http and https addresses are fetched");
  const response = await fetch(url, { credentials: "omit", referrerPolicy: "no-referrer" }).catch(() => {
    throw new Error("its server cannot be reached, or does not let other sites read it");
  });
  if (!response.ok) throw new Error(`its server answered ${response.status}`);
  let arrived = 0;
  const limiter = new TransformStream({
    transform(chunk, stream) {
      arrived += chunk.length;
      checkSize(arrived, mostBytes);
      stream.enqueue(chunk);
    },
  });
  const chunks = [];
  const collector = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
  await response.body?.pipeThrough(limiter).pipeTo(collector);
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/**
 * @param {number} mostBytes
 * @returns {Promise<GivenFile[]>}
 */
export async function pickFiles(mostBytes) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  return readFiles([...input.files], mostBytes);
}

/**
 * @param {number} mostBytes
 * @returns {Promise<GivenFile[]>}
 */
export async function nextDrop(mostBytes) {
  const files = await new Promise((resolve) => {
    addEventListener("drop", (event) => resolve([...event.dataTransfer.files]), { once: true });
  });
  return readFiles(files, mostBytes);
}

/**
 * @param {File[]} files
 * @param {number} mostBytes
 * @returns {Promise<GivenFile[]>}
 */
function readFiles(files, mostBytes) {
  checkSize(files.reduce((total, file) => total + file.size, 0), mostBytes);
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/**
 * @param {number} bytes
 * @param {number} mostBytes
 */
function checkSize(bytes, mostBytes) {
  if (bytes > mostBytes) throw new Error(`a page opens no more than ${mostBytes / 2 ** 20} MiB at a time`);
}
