/**
 * Messages for the Streamlit page, handled once each and in order.
 *
 * Streamlit drops a run, and the message that it was handling, when anything starts the next one.
 * So messages are numbered, and sent again until the page acknowledges them.
 */

/** @typedef {{send: (letter: object) => void, isIdle: () => boolean}} Host */

export const COMMIT = "commit";
const [FIRST_PAUSE, LONGEST_PAUSE] = [500, 30_000]; // ms before sending again

export class Outbox {
  /** @type {{number: number, name: string, value: any}[]} */
  #messages = [];
  #sender = Math.random().toString(36).slice(2);
  #posted = 0;
  #sent = 0;
  #timer = 0;
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  get isCommitting() {
    return this.#messages.some(({ name }) => name === COMMIT);
  }

  /**
   * @param {string} name
   * @param {any} [value]
   */
  post(name, value = null) {
    // A commit holds all unconfirmed changes, so the one before it has nothing to add.
    if (name === COMMIT && this.#messages.at(-1)?.name === COMMIT) this.#messages.pop();
    this.#messages.push({ number: ++this.#posted, name, value });
    this.#sendNew();
  }

  /** @param {Record<string, number>} handled the last number that the page handled, by sender */
  acknowledge(handled) {
    this.#messages = this.#messages.filter(({ number }) => number > (handled[this.#sender] ?? 0));
    if (this.#messages.length) this.#sendNew();
    else this.close();
  }

  close() {
    clearTimeout(this.#timer);
  }

  /** An event may lead to another page, and a message close behind it would call this one back. */
  #sendNew() {
    const awaited = this.#messages.some((m) => m.name !== COMMIT && m.number <= this.#sent);
    if (!awaited && this.#sent < this.#posted) this.#send(FIRST_PAUSE);
  }

  /** @param {number} pause */
  #send(pause) {
    this.#sent = this.#posted;
    this.#host.send({ sender: this.#sender, messages: [...this.#messages] });
    this.#sendAgainAfter(pause);
  }

  /** @param {number} pause */
  #sendAgainAfter(pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.#host.isIdle()) this.#send(Math.min(2 * pause, LONGEST_PAUSE));
      else this.#sendAgainAfter(pause);
    }, pause);
  }
}
