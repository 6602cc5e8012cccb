/** The socket to server/live.py. It reconnects by itself. */

import { unpack } from "./unpack.js";

const LONGEST_RETRY = 5000; // ms

export class Live {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<string, {id: number, receive: (answer: any) => void}>} */
  #channels = new Map();
  #keyed = new Map();
  #lastId = 0;
  #retry = 250;
  #closed = false;
  #onChange;

  /** @param {() => void} onChange called when the socket opens or closes */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#connect();
  }

  get open() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /**
   * Sends a request. Answers to earlier ones on the same channel are dropped from now on.
   * @param {string} channel
   * @param {object} request
   * @param {(answer: any) => void} receive gets {done: true, lost: true} if the socket closes
   */
  ask(channel, request, receive) {
    const id = ++this.#lastId;
    this.#channels.set(channel, { id, receive });
    if (this.open) this.#socket?.send(JSON.stringify({ id, channel, ...request }));
    else this.#finish(channel, { done: true, lost: true });
  }

  /** @param {string} channel */
  cancel(channel) {
    if (this.#channels.delete(channel) && this.open) {
      this.#socket?.send(JSON.stringify({ id: 0, channel }));
    }
  }

  close() {
    this.#closed = true;
    this.#socket?.close();
  }

  #connect() {
    if (this.#closed) return;
    const address = new URL("../../live", import.meta.url);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(address));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#retry = 250;
      this.#keyed = new Map();
      this.#onChange();
    };
    socket.onmessage = (event) => this.#receive(event.data);
    socket.onclose = () => {
      if (this.#closed) return;
      for (const channel of [...this.#channels.keys()]) {
        this.#finish(channel, { done: true, lost: true });
      }
      this.#onChange();
      setTimeout(() => this.#connect(), this.#retry);
      this.#retry = Math.min(2 * this.#retry, LONGEST_RETRY);
    };
  }

  /** @param {ArrayBuffer} data */
  #receive(data) {
    const { value: answer, keyed } = unpack(data, this.#keyed);
    if (answer.frame) this.#keyed = keyed; // even if it is dropped, the next one builds on it
    for (const [channel, { id, receive }] of this.#channels) {
      if (id !== answer.id) continue;
      if (answer.done) this.#finish(channel, answer);
      else receive(answer);
      return;
    }
  }

  /**
   * @param {string} channel
   * @param {object} answer
   */
  #finish(channel, answer) {
    const waiting = this.#channels.get(channel);
    this.#channels.delete(channel);
    waiting?.receive(answer);
  }
}
