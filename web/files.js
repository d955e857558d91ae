// Files between the user and the page, for src/platform/web/page.rs.

/** @typedef {{name: string, bytes: Uint8Array}} GivenFile */

/** A download's bytes are kept for this many milliseconds, for the browser to begin on them. */
const DOWNLOAD_LIFE = 60_000;

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFE);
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
  /** @type {Uint8Array<ArrayBuffer>[]} */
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
  return readFiles(Array.from(input.files ?? []), mostBytes);
}

/**
 * @param {number} mostBytes
 * @returns {Promise<GivenFile[]>}
 */
export async function nextDrop(mostBytes) {
  const files = await new Promise((resolve) => {
    window.addEventListener("drop", (event) => resolve(Array.from(event.dataTransfer?.files ?? [])), { once: true });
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
