// What the program calls while it runs in a worker, for src/platform/web/worker.rs.

/** @type {{memory: WebAssembly.Memory | null, stopAddress: string, panic: string | null}} */
export const state = { memory: null, stopAddress: "", panic: null };

/** @param {Uint8Array<ArrayBuffer>} message */
export function reply(message) {
  postMessage({ reply: message, memoryBytes: state.memory?.buffer.byteLength }, [message.buffer]);
}

/** @returns {boolean} Whether the page has revoked the address, which only a blocking request can tell busy work. */
export function isAskedToStop() {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", state.stopAddress, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/** @param {string} message */
export function notePanic(message) {
  state.panic = message;
}
