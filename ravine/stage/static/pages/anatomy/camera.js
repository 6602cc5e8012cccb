/** Where the close-ups look, and how closely. */

const FURTHEST_TRIAL = 2.5; // step lengths; wilder trials would shrink the step to a dot
const SHARED_WITHIN = 2.5; // steps that differ less than this are drawn to one scale
const HELD_WITHIN = 1.7; // the scale stays while the step still fills this much of the room
const CLOSEST = 1e300; // pixels a unit

/**
 * The middle of what a step draws, and the pixels a unit at which it just fits.
 * @param {import("./moment.js").Moment} moment
 * @param {number[]} room width and height
 */
export function framing(moment, room) {
  const reach = FURTHEST_TRIAL * (moment.shape("step_length")?.[0] ?? 0) || Infinity;
  const points = [
    [0, 0],
    moment.shape("textbook"),
    ...moment.arrows.map(({ to }) => to),
    ...moment.probes.map(({ offset }) => offset),
    ...moment.trials.map(({ offset }) => offset).filter((to) => Math.hypot(...to) < reach),
  ].filter((point) => point !== undefined);
  const spans = [0, 1].map((axis) => {
    const along = points.map((point) => point[axis]);
    return [Math.min(...along) / 2, Math.max(...along) / 2];
  });
  return {
    middle: spans.map(([low, high]) => low + high),
    fits: Math.min(...spans.map(([low, high], axis) => room[axis] / 2 / (high - low))),
  };
}

/**
 * Scales that hold still from step to step, so that growing and shrinking can be seen.
 * @param {number[]} fits for each close-up; infinite where there is nothing to fit
 * @param {number[]} before
 * @param {number} usual
 */
export function steadyScales(fits, before, usual) {
  const least = Math.min(...fits);
  const isShared = fits.every((each) => each <= SHARED_WITHIN * least || each === Infinity);
  return fits.map((own, index) => {
    const [most, held] = isShared ? [least, Math.min(...before)] : [own, before[index]];
    if (most === Infinity) return usual;
    return held <= most && held * HELD_WITHIN >= most ? held : Math.min(0.95 * most, CLOSEST);
  });
}
