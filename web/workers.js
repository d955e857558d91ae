// The page's end of a Web Worker, for src/platform/web/worker.rs. inside.js is the other.

import { writeForWorker } from "./storage.js";

/** Work that has been asked to stop is ended after this many milliseconds. */
const STOP_PATIENCE = 10_000;
const MOST_IDLE = 2;
/** WebAssembly never gives memory back, so a worker that has grown past this is not kept. */
const MOST_IDLE_BYTES = 256 * 2 ** 20;

/** @type {WebAssembly.Module} */
let module;
/** @type {Worker[]} */
const idle = [];

/** @param {WebAssembly.Module} compiled The page's own, which every worker must run too. */
export function shareModule(compiled) {
  module = compiled;
}

/** @returns {Worker} */
function newWorker() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.postMessage({ module });
  return worker;
}

export class WorkerHandle {
  /** @type {Worker | null} `null` once it has been let go. */
  #worker;
  /** A busy worker gets no messages, but it can find out that this address has been revoked. */
  #stopAddress = URL.createObjectURL(new Blob());
  /** @type {Uint8Array[]} */
  #replies = [];
  /** @type {Error | null} */
  #death = null;
  #memoryBytes = 0;
  /** @type {(value?: unknown) => void} */
  #notify = () => {};

  constructor() {
    this.#worker = idle.pop() ?? newWorker();
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#end(event.message ?? "its worker cannot be loaded");
    };
    this.#worker.postMessage({ stopAddress: this.#stopAddress });
  }

  /**
   * @param {number} entry
   * @param {Uint8Array<ArrayBuffer>} message
   */
  send(entry, message) {
    this.#worker?.postMessage({ entry, message }, [message.buffer]);
  }

  /** @returns {Promise<Uint8Array>} */
  async nextReply() {
    for (;;) {
      const reply = this.#replies.shift();
      if (reply) return reply;
      if (this.#death) throw this.#death;
      await new Promise((resolve) => (this.#notify = resolve));
    }
  }

  askToStop() {
    URL.revokeObjectURL(this.#stopAddress);
    setTimeout(() => this.#end("it was cancelled"), STOP_PATIENCE);
  }

  release() {
    if (this.#worker && idle.length < MOST_IDLE && this.#memoryBytes <= MOST_IDLE_BYTES) {
      idle.push(this.#worker);
      this.#worker = null;
    }
    this.terminate();
  }

  terminate() {
    this.#end("its worker was ended");
  }

  /** @param {{reply: Uint8Array, memoryBytes: number} | {store: [string, string]} | {death: string}} data */
  #receive(data) {
    if ("reply" in data) {
      this.#replies.push(data.reply);
      this.#memoryBytes = data.memoryBytes;
      this.#notify();
    } else if ("store" in data) {
      writeForWorker(...data.store);
    } else {
      this.#end(data.death);
    }
  }

  /** @param {string} cause */
  #end(cause) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#death ??= new Error(cause);
    URL.revokeObjectURL(this.#stopAddress);
    this.#notify();
  }
}
