// The data that `viewer/src/` puts in the page.

/**
 * @typedef {{ kind: "inner" | "disc" | "line" | "arc", numbers: number[] }} Wall
 * @typedef {{ name: string, boundary: number[], walls: Wall[] }} Arena
 * @typedef {object} About
 * @property {string} title
 * @property {{ label: string, colour: string }[]} robots
 * @property {Arena[]} arenas
 * @property {{ number: number, arena: number, winner: number | null }[]} games
 * @property {number[]} radii By the protocol's object types.
 * @property {number} maxEnergy
 * @property {number[]} physics The log's version, and the engine's.
 * @property {string | null} damage
 *
 * @typedef {{ kind: number, first: number, owner: number | null, energy: number, x: number[], y: number[] }} Thing
 * @typedef {object} Reel
 * @property {Record<string, number[]>} tracks
 * @property {string} transcript
 * @property {Record<string, number[][]>} readings
 * @property {string[]} talk Each frame's lines, made from those two when the game is loaded.
 *
 * @typedef {"energy" | "dealt" | "score"} CurveName
 * @typedef {object} Game Every list of numbers has one for each frame, unless it says otherwise.
 * @property {number[]} ticks
 * @property {number[]} times
 * @property {Reel[]} robots
 * @property {Thing[]} things In the order in which they appear.
 * @property {number[][]} drawings A frame, a robot, and then a line's ends or a circle's centre and radius.
 * @property {(Record<CurveName, number[]> & { death: number | null })[]} curves Times and values in turn.
 * @property {boolean} approximate
 *
 * @typedef {{ game: Game, arena: Arena, frame: number, robot: number }} Moment What is shown; robot -1 is none.
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {About} */
export const about = JSON.parse(element("about", HTMLScriptElement).text);

/**
 * Turns a track's changes of changes back into its values.
 * @param {number[]} track
 * @param {number} unit
 */
function unbend(track, unit) {
  let value = 0;
  let change = 0;
  for (let place = 0; place < track.length; place++) {
    change += track[place];
    value += change;
    track[place] = value / unit;
  }
}

/**
 * Splits a robot's transcript into frames, and puts each reading back where a tab stands for it.
 * @param {Reel} reel
 */
function restoreTalk(reel) {
  const { readings } = reel;
  // Reversed, so that the next of each track can be popped.
  for (const track of Object.values(readings).flat()) {
    unbend(track, 1e6);
    track.reverse();
  }
  /** @type {(line: string, keyword: string, rest: string) => string} */
  const restore = (_, keyword, rest) => {
    let place = -1;
    const fill = (/** @type {string} */ gap) => (place++, gap === " " ? gap : ` ${readings[keyword][place].pop()}`);
    return `<${keyword}${rest.replace(/[ \t]/g, fill)}`;
  };
  reel.talk = reel.transcript.split("\f").map((lines) => lines.replace(/^<([^ \t\n]*)(.*)/gm, restore));
}

/**
 * @param {number} place Its place among the page's games.
 * @returns {Promise<Game>}
 */
export async function loadGame(place) {
  const text = atob(document.querySelectorAll(".reel")[place].textContent ?? "");
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  /** @type {Game} */
  const game = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const ofRobots = game.robots.flatMap((robot) => Object.values(robot.tracks));
  [game.ticks, game.times, ...ofRobots, ...game.things.flatMap((thing) => [thing.x, thing.y])].forEach((track) => unbend(track, 1e3));
  game.robots.forEach(restoreTalk);
  return game;
}

/**
 * The first frame at which a rising track reaches a value, or else the last.
 * @param {number[]} track
 * @param {number} value
 */
export function frameAt(track, value) {
  let [low, high] = [0, track.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (track[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A cleared canvas, sharp on any screen, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function penFor(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser can't draw on a canvas");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  return pen;
}
