/** Names beside markers, moved apart where they would overlap. */

/** @typedef {{x: number, y: number, text: string, colour: string}} Label */

const MOST_SPRITES = 200;
/** Text with a halo is slow to draw, and a picture of it is not. @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * @param {import("./stage.js").Stage} stage
 * @param {Label} label
 */
function sprite(stage, { text, colour }) {
  const size = 13 * stage.scale * devicePixelRatio;
  const key = [size, colour, stage.themeName, text].join();
  let canvas = sprites.get(key);
  if (canvas) return canvas;
  if (sprites.size > MOST_SPRITES) sprites.clear();
  canvas = document.createElement("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const font = (pen.font = `600 ${size}px ${stage.font}`);
  [canvas.width, canvas.height] = [
    Math.ceil(pen.measureText(text).width + size / 2),
    Math.ceil(1.5 * size),
  ];
  Object.assign(pen, { font, textBaseline: "middle", lineJoin: "round", lineWidth: size / 4 });
  Object.assign(pen, { strokeStyle: stage.theme.paper, fillStyle: colour });
  pen.strokeText(text, size / 4, canvas.height / 2);
  pen.fillText(text, size / 4, canvas.height / 2);
  sprites.set(key, canvas);
  return canvas;
}

/**
 * @param {import("./stage.js").Stage} stage
 * @param {CanvasRenderingContext2D} pen
 * @param {{left: number, top: number, width: number, height: number}} box they stay inside it
 * @param {Label[]} labels they keep clear of each other and of each other's points
 */
export function paintLabels(stage, pen, box, labels) {
  const [gap, row] = [8 * stage.scale, 15 * stage.scale];
  /** @type {{left: number, top: number, width: number}[]} */
  const placed = labels.map(({ x, y }) => ({ left: x - gap / 2, top: y - 0.65 * row, width: gap }));
  // From the top down, so that names stand in the order of their curves.
  for (const label of labels.toSorted((a, b) => Math.round((a.y - b.y) / 3))) {
    const picture = sprite(stage, label);
    const [width, height] = [picture.width / devicePixelRatio, picture.height / devicePixelRatio];
    const fitsRight = label.x + gap + width <= box.left + box.width;
    const left = Math.max(box.left, fitsRight ? label.x + gap : label.x - gap - width);
    const wanted = Math.min(
      Math.max(label.y - height + gap / 4, box.top),
      box.top + box.height - height,
    );
    for (let attempt = 0; attempt < 8 + 6 * labels.length; attempt++) {
      const top = wanted + ((attempt % 2 ? 1 : -1) * Math.ceil(attempt / 2) * row) / 2;
      const free = placed.every(
        (other) =>
          Math.abs(other.top - top) >= row - 1 ||
          other.left > left + width ||
          left > other.left + other.width,
      );
      if (!free || top < box.top || top + height > box.top + box.height) continue;
      placed.push({ left, top, width });
      const snap = (/** @type {number} */ place) =>
        Math.round(place * devicePixelRatio) / devicePixelRatio;
      pen.drawImage(picture, snap(left), snap(top), width, height);
      break;
    }
  }
}
