// Energy, damage and score over time, with a cursor.

import { about, penFor } from "./game.js";

export const curveCanvases = [...document.querySelectorAll("canvas")].filter((canvas) => canvas.dataset.curve);
const INSET = { left: 38, right: 8, top: 8, bottom: 18 };

/**
 * The curves without their cursor, which is all that changes while a game plays.
 * @type {Map<HTMLCanvasElement, { game: import("./game.js").Game, look: string, image: ImageData }>}
 */
const backdrops = new Map();

/**
 * Where a time is on a canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} times
 * @param {number} time
 */
function across(canvas, times, time) {
  const share = (time - times[0]) / (times[times.length - 1] - times[0] || 1);
  return INSET.left + share * (canvas.clientWidth - INSET.left - INSET.right);
}

/**
 * The time under a click on a curve.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} times
 * @param {MouseEvent} click
 */
export function timeAt(canvas, times, click) {
  const share = (click.offsetX - INSET.left) / (canvas.clientWidth - INSET.left - INSET.right);
  return times[0] + share * (times[times.length - 1] - times[0]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./game.js").Moment} moment
 */
function drawLines(pen, { game: { curves, times }, robot: selected }) {
  const { canvas } = pen;
  const name = /** @type {import("./game.js").CurveName} */ (canvas.dataset.curve);
  const highest = curves.reduce((most, it) => it[name].reduce((top, value, at) => (at % 2 ? Math.max(top, value) : top), most), 1);
  const floor = canvas.clientHeight - INSET.bottom;
  const up = (/** @type {number} */ value) => floor - (value / highest) * (floor - INSET.top);
  const [first, last] = [times[0], times[times.length - 1]];
  pen.fillStyle = "#5c6470";
  pen.fillText(`${first} s`, INSET.left, floor + 14);
  pen.textAlign = "right";
  pen.fillText(`${last} s`, canvas.clientWidth - INSET.right, floor + 14);
  for (const value of [0, highest]) pen.fillText(String(Number(value.toPrecision(3))), INSET.left - 6, up(value) + 4);
  pen.fillStyle = "#e4e7eb";
  for (const value of [0, highest]) pen.fillRect(INSET.left, up(value), across(canvas, times, last) - INSET.left, 1);

  pen.save();
  pen.rect(INSET.left - 1, 0, across(canvas, times, last) - INSET.left + 6, floor + 5);
  pen.clip();
  curves.forEach(({ [name]: points, death }, robot) => {
    pen.globalAlpha = selected < 0 || selected === robot ? 1 : 0.3;
    pen.fillStyle = pen.strokeStyle = about.robots[robot].colour;
    pen.lineWidth = selected === robot ? 2.5 : 1.5;
    pen.beginPath();
    for (let at = 0; at < points.length; at += 2) pen.lineTo(across(canvas, times, points[at]), up(points[at + 1]));
    pen.stroke();
    if (death !== null) pen.fillText("×", across(canvas, times, death) + 4, up(points[points.length - 1]) + 4);
  });
  pen.restore();
}

/** @param {import("./game.js").Moment} moment */
export function drawCurves(moment) {
  const { game, frame, robot } = moment;
  for (const canvas of curveCanvases.filter((it) => it.clientWidth > 0 && it.clientHeight > 0)) {
    const pen = penFor(canvas);
    const [backdrop, look] = [backdrops.get(canvas), `${robot} ${canvas.width} ${canvas.height}`];
    if (backdrop?.game === game && backdrop.look === look) {
      pen.putImageData(backdrop.image, 0, 0);
    } else {
      drawLines(pen, moment);
      backdrops.set(canvas, { game, look, image: pen.getImageData(0, 0, canvas.width, canvas.height) });
    }
    pen.fillStyle = "#22262c";
    pen.fillRect(across(canvas, game.times, game.times[frame]), 0, 1, canvas.clientHeight - INSET.bottom);
  }
}
