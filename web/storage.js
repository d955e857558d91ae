// Files in local storage, for src/platform/storage/browser.rs. docs/stored-data.md has the format.

import { messageOf } from "./errors.js";

const PREFIX = "lifescope-1:";

/**
 * The locks that other pages held when this one started. Asking takes longer than the program can wait.
 * @type {Set<string | undefined>}
 */
let heldElsewhere = new Set();
/** @type {Map<string, (value?: unknown) => void>} What lets go of each lock that this page holds. */
const releases = new Map();
/** @type {(refusal: string) => void} */
let reportRefusal = () => {};

export async function findLocks() {
  // A sandboxed frame, and a page that is not on HTTPS, have no locks.
  const locks = await navigator.locks?.query().catch(() => null);
  heldElsewhere = new Set(locks?.held?.map((lock) => lock.name));
}

/**
 * @param {string} path
 * @returns {boolean}
 */
export function tryLock(path) {
  if (heldElsewhere.has(PREFIX + path) || releases.has(path)) return false;
  const released = new Promise((resolve) => releases.set(path, resolve));
  navigator.locks?.request(PREFIX + path, () => released).catch(() => {});
  return true;
}

/** @param {string} path */
export function unlock(path) {
  releases.get(path)?.();
  releases.delete(path);
}

/** @returns {Storage | null} `null` in a worker, and where the user has refused storage. */
function readable() {
  try {
    return globalThis.localStorage ?? null;
  } catch {
    return null;
  }
}

/** @returns {string[]} */
export function storedPaths() {
  const keys = Object.keys(readable() ?? {});
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

/**
 * @param {string} path
 * @returns {string | undefined}
 */
export function readStored(path) {
  return readable()?.getItem(PREFIX + path)?.split(" ")[1];
}

/**
 * @param {string} path
 * @returns {number | undefined}
 */
export function timeStored(path) {
  return Number(readable()?.getItem(PREFIX + path)?.split(" ", 1)[0]) || undefined;
}

/**
 * @param {string} path
 * @param {string} text
 */
export function writeStored(path, text) {
  if (globalThis.document === undefined) {
    // A worker has no local storage, so it leaves the write to the page.
    postMessage({ store: [path, text] });
    return;
  }
  try {
    localStorage.setItem(PREFIX + path, `${Date.now()} ${text}`);
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    throw new Error(isFull ? "the browser's storage for this site is full" : "the browser refuses this site storage");
  }
}

/**
 * @param {string} path
 * @param {string} text
 */
export function writeForWorker(path, text) {
  try {
    writeStored(path, text);
  } catch (error) {
    reportRefusal(`cannot keep ${path.split("/").pop()}: ${messageOf(error)}`);
  }
}

/** @returns {Promise<string>} */
export function nextRefusal() {
  return new Promise((resolve) => (reportRefusal = resolve));
}

/** @param {string} path */
export function removeStored(path) {
  readable()?.removeItem(PREFIX + path);
}
