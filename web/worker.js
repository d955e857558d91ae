// A worker's loop: gathers the page's messages, and calls the function that they name whenever it is due.

import { messageOf } from "./errors.js";
import { state } from "./inside.js";
import { callEntry, initSync, startWorker } from "./lifescope.js";

let entry = 0;
/** @type {Uint8Array[]} */
let messages = [];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
let isDue = false;
// A call goes behind the messages that have come meanwhile. A timer would do that too, but waits 4 ms.
const { port1: caller, port2: callee } = new MessageChannel();

onmessage = ({ data }) => {
  if (data.module) {
    state.memory = initSync({ module: data.module }).memory;
    startWorker();
  } else if (data.stopAddress) {
    state.stopAddress = data.stopAddress;
  } else {
    entry = data.entry;
    messages.push(data.message);
    callSoon();
  }
};

function callSoon() {
  clearTimeout(timer);
  if (!isDue) caller.postMessage(null);
  isDue = true;
}

callee.onmessage = () => {
  try {
    const delay = callEntry(entry, takeMessages());
    isDue = false;
    if (delay === 0) callSoon();
    else if (delay !== undefined) timer = setTimeout(callSoon, Math.ceil(delay));
  } catch (error) {
    // The call stays due, so there is never another.
    postMessage({ death: causeOf(error) });
  }
};

/** @returns {Uint8Array} */
function takeMessages() {
  const joined = new Uint8Array(messages.reduce((total, message) => total + message.length, 0));
  let length = 0;
  for (const message of messages) {
    joined.set(message, length);
    length += message.length;
  }
  messages = [];
  return joined;
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function causeOf(error) {
  if (state.panic) return `a fault in Lifescope (${state.panic})`;
  // Short of a panic, the program gives up only when it cannot allocate.
  const hasAborted = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  return hasAborted ? "the browser has no more memory to give" : messageOf(error);
}
