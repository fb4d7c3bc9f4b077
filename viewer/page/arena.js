// The arena and all that is in it.

import { about, element, penFor } from "./game.js";

const arenaCanvas = element("arena", HTMLCanvasElement);
const [SHOT, COOKIE] = [1, 3];
const TURN = 2 * Math.PI;
/** With more robots than this, only the selected one shows its name and its radar beam. */
const CROWD = 16;

/**
 * How the arena fits the canvas: pixels to a unit of length, and where its origin is.
 * @param {import("./game.js").Arena} arena
 */
function fit({ boundary: [left, bottom, right, top] }) {
  const { clientWidth: width, clientHeight: height } = arenaCanvas;
  const scale = 0.96 * Math.min(width / (right - left), height / (top - bottom));
  return { scale, x: width / 2 - (scale * (left + right)) / 2, y: height / 2 + (scale * (bottom + top)) / 2 };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} width A line's width, or 0 to fill.
 * @param {() => void} trace
 */
function paint(pen, colour, width, trace) {
  pen.beginPath();
  trace();
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = width || 1;
  if (width) pen.stroke();
  else pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} ends
 */
function segment(pen, [x0, y0, x1, y1]) {
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./game.js").Wall} wall
 * @param {number} pixel
 */
function drawWall(pen, { kind, numbers }, pixel) {
  const [x, y, radius, start, span] = numbers;
  const [colour, width] = ["#8b939e", Math.max(numbers[numbers.length - 1], 2 * pixel)];
  if (kind === "inner") paint(pen, colour, 4 * pixel, () => pen.arc(x, y, radius + 2 * pixel, 0, TURN));
  if (kind === "disc") paint(pen, colour, 0, () => pen.arc(x, y, Math.max(radius, pixel), 0, TURN));
  if (kind === "line") paint(pen, colour, width, () => segment(pen, numbers));
  if (kind === "arc") paint(pen, colour, width, () => pen.arc(x, y, radius, start, start + span));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./game.js").Moment} moment
 * @param {number} pixel
 */
function drawThings(pen, { game, frame }, pixel) {
  for (const thing of game.things) {
    const age = frame - thing.first;
    if (age < 0) break;
    if (age >= thing.x.length) continue;
    const [x, y, radius] = [thing.x[age], thing.y[age], Math.max(about.radii[thing.kind], 2 * pixel)];
    const disc = (/** @type {number} */ size) => () => pen.arc(x, y, size, 0, TURN);
    if (thing.kind === SHOT) {
      const colour = thing.owner === null ? "#22262c" : about.robots[thing.owner].colour;
      paint(pen, `${colour}40`, 0, disc(radius * (1 + Math.min(Math.sqrt(Math.abs(thing.energy)) / 2, 3))));
      paint(pen, colour, 0, disc(radius));
    } else if (thing.kind === COOKIE) {
      paint(pen, "#7bd389", 0, disc(radius));
      paint(pen, "#1f7a35", pixel, disc(radius));
    } else {
      paint(pen, "#22262c", 0, disc(radius));
      paint(pen, "#ff5a4d", 0, disc(radius / 2.5));
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./game.js").Moment} moment
 * @param {number} robot
 * @param {number} pixel
 */
function drawRobot(pen, { game, frame, robot: selected }, robot, pixel) {
  const { tracks, talk } = game.robots[robot];
  const [x, y, heading] = [tracks.x[frame], tracks.y[frame], tracks.heading[frame]];
  const [colour, radius] = [about.robots[robot].colour, Math.max(about.radii[0], 3 * pixel)];
  /** @type {(angle: number, length: number) => () => void} */
  const spoke = (angle, length) => () => segment(pen, [x, y, x + length * Math.cos(angle), y + length * Math.sin(angle)]);
  if (robot === selected) paint(pen, "#22262c", 1.5 * pixel, () => pen.arc(x, y, radius + 4 * pixel, 0, TURN));
  if (!tracks.alive[frame]) {
    paint(pen, `${colour}80`, 2 * pixel, () => [1, 3, 5, 7].forEach((eighth) => spoke((eighth * TURN) / 8, radius)()));
    return;
  }
  const range = Math.min(Number(/^<Radar (\S+)/m.exec(talk[frame])?.[1] ?? 0), 4000 * pixel);
  if (robot === selected || about.robots.length <= CROWD) {
    paint(pen, colour + (robot === selected ? "c0" : "48"), pixel, spoke(heading + tracks.radar[frame], range));
  }
  paint(pen, colour, 0, () => pen.arc(x, y, radius, 0, TURN));
  paint(pen, "#ffffffb0", radius / 3, () => pen.arc(x, y, radius * 0.7, heading - 0.6, heading + 0.6));
  paint(pen, "#22262c", radius / 3.5, spoke(heading + tracks.cannon[frame], radius * 1.4));
}

/** @param {import("./game.js").Moment} moment */
export function drawArena(moment) {
  const { game, arena, frame } = moment;
  const [pen, view] = [penFor(arenaCanvas), fit(arena)];
  const [pixel, [left, bottom, right, top]] = [1 / view.scale, arena.boundary];
  pen.save();
  pen.transform(view.scale, 0, 0, -view.scale, view.x, view.y);
  paint(pen, "#f7f8fa", 0, () => pen.rect(left - 6 * pixel, bottom - 6 * pixel, right - left + 12 * pixel, top - bottom + 12 * pixel));
  pen.clip();
  arena.walls.forEach((wall) => drawWall(pen, wall, pixel));
  game.robots.forEach((_, robot) => drawRobot(pen, moment, robot, pixel));
  drawThings(pen, moment, pixel);
  for (const [, robot, ...numbers] of game.drawings.filter(([at]) => at === frame)) {
    const trace = () => (numbers.length === 4 ? segment(pen, numbers) : pen.arc(numbers[0], numbers[1], numbers[2], 0, TURN));
    paint(pen, about.robots[robot].colour, 1.5 * pixel, trace);
  }
  pen.restore();

  pen.textAlign = "center";
  game.robots.forEach(({ tracks }, robot) => {
    if (robot !== moment.robot && (about.robots.length > CROWD || !tracks.alive[frame])) return;
    const letters = [...about.robots[robot].label];
    const name = letters.length > 18 ? `${letters.slice(0, 11).join("")}…${letters.slice(-6).join("")}` : letters.join("");
    const above = view.y - (tracks.y[frame] + about.radii[0]) * view.scale - 9;
    pen.fillStyle = about.robots[robot].colour;
    pen.fillText(name, view.x + tracks.x[frame] * view.scale, Math.max(above, 12));
  });
}

/**
 * The robot under a click on the arena, or -1.
 * @param {import("./game.js").Moment} moment
 * @param {MouseEvent} click
 */
export function robotAt({ game, arena, frame }, click) {
  const view = fit(arena);
  const distances = game.robots.map(({ tracks }) =>
    Math.hypot(view.x + tracks.x[frame] * view.scale - click.offsetX, view.y - tracks.y[frame] * view.scale - click.offsetY),
  );
  const nearest = Math.min(...distances);
  return nearest < about.radii[0] * view.scale + 16 ? distances.indexOf(nearest) : -1;
}
