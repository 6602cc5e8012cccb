/** The playback position that all parts paint. */

const SECONDS = 8; // for a whole run at speed 1
const SLOWEST = 5; // steps a second at speed 1

export class Clock {
  /** Fractional between steps while playing. */
  position = 0;
  steps = 0;
  speed = 1;
  playing = false;
  /** While a control is dragged, the position stays where it is. */
  held = false;
  #request = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get step() {
    return Math.floor(this.position);
  }

  /** @param {number} steps */
  resize(steps) {
    const wasAtEnd = this.steps > 0 && this.position >= this.steps;
    this.steps = steps;
    this.position = wasAtEnd ? steps : Math.min(this.position, steps);
  }

  play() {
    if (this.position >= this.steps) this.position = 0;
    this.playing = true;
    cancelAnimationFrame(this.#request);
    /** @type {number | undefined} */
    let before;
    /** @param {number} now */
    const tick = (now) => {
      const seconds = Math.min(0.1, (now - (before ?? now)) / 1000); // a stall skips nothing
      before = now;
      if (!this.held) {
        const rate = this.speed * Math.max(SLOWEST, this.steps / SECONDS);
        this.position = Math.min(this.steps, this.position + seconds * rate);
        this.playing = this.position < this.steps;
        this.#onChange();
      }
      if (this.playing) this.#request = requestAnimationFrame(tick);
    };
    this.#request = requestAnimationFrame(tick);
    this.#onChange();
  }

  pause() {
    this.seek(this.step);
  }

  /** @param {number} step */
  seek(step) {
    this.stop();
    this.position = Math.max(0, Math.min(this.steps, step));
    this.#onChange();
  }

  /** Plays from the start, or shows the end to those who prefer no motion. */
  begin() {
    this.position = 0;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.seek(this.steps);
    else this.play();
  }

  stop() {
    this.playing = false;
    cancelAnimationFrame(this.#request);
  }
}
