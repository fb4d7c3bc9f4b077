// What is shown, and the controls that change it.

import { drawArena, robotAt } from "./arena.js";
import { curveCanvases, drawCurves, timeAt } from "./curves.js";
import { about, element, frameAt, loadGame } from "./game.js";
import { boardRows, make, showPanels } from "./panels.js";

const gameChoice = element("game", HTMLSelectElement);
const speedChoice = element("speed", HTMLSelectElement);
const scrub = element("scrub", HTMLInputElement);
const playButton = element("play", HTMLButtonElement);
/** Browsers refuse to change the address more than a few times a second. */
const ADDRESS_DELAY_MS = 350;

/** @type {import("./game.js").Moment} */
let moment;
/** While it plays: the game time reached, and when that was on the screen's clock. */
let playhead = /** @type {{ time: number, at: number } | null} */ (null);
let addressTimer = 0;

function writeAddress() {
  addressTimer = 0;
  const robot = moment.robot < 0 ? "" : `&robot=${moment.robot + 1}`;
  history.replaceState(null, "", `#game=${gameChoice.value}&tick=${moment.game.ticks[moment.frame]}${robot}`);
}

/** @param {Partial<import("./game.js").Moment>} change */
function show(change) {
  moment = { ...moment, ...change };
  const { ticks, times } = moment.game;
  moment.frame = Math.max(0, Math.min(moment.frame, ticks.length - 1));
  scrub.value = String(moment.frame);
  element("clock", HTMLOutputElement).value = `tick ${ticks[moment.frame]} · ${times[moment.frame].toFixed(2)} s`;
  showPanels(moment);
  drawArena(moment);
  drawCurves(moment);
  addressTimer ||= setTimeout(writeAddress, ADDRESS_DELAY_MS);
}

function pause() {
  playhead = null;
  playButton.textContent = "Play";
}

/** @param {number} frame */
function seek(frame) {
  pause();
  show({ frame });
}

function playOrPause() {
  if (playhead) return pause();
  if (moment.frame === moment.game.ticks.length - 1) show({ frame: 0 });
  const own = (playhead = { time: moment.game.times[moment.frame], at: performance.now() });
  playButton.textContent = "Pause";
  requestAnimationFrame(function advance(now) {
    if (playhead !== own) return;
    // A page that was hidden takes up where it was.
    own.time += (Math.min(Math.max(now - own.at, 0), 250) / 1000) * Number(speedChoice.value);
    own.at = now;
    const frame = frameAt(moment.game.times, own.time);
    if (frame !== moment.frame) show({ frame });
    if (frame === moment.game.ticks.length - 1) pause();
    else requestAnimationFrame(advance);
  });
}

/** @param {import("./game.js").Game} game */
function showNotices(game) {
  const [theirs, ours] = about.physics;
  const approximate =
    `Approximate: the log has physics version ${theirs}, and this page was made by an engine of version ${ours} that does not reproduce it. ` +
    "Motion is set right at each keyframe; the curves are as recorded.";
  const notices = [game.approximate && approximate, about.damage && `The log is ${about.damage}.`].filter(Boolean);
  Object.assign(element("notice", HTMLElement), { textContent: notices.join(" "), hidden: notices.length === 0 });
}

/** @param {import("./game.js").Game} game */
function markDeaths({ curves, times }) {
  const marks = curves.flatMap(({ death }, robot) => {
    if (death === null || death < times[0] || death > times[times.length - 1] + 0.001) return [];
    const [mark, frame] = [make("button", "", "×"), frameAt(times, death - 0.0005)];
    mark.title = `${about.robots[robot].label} dies at ${death} s`;
    mark.style.color = about.robots[robot].colour;
    mark.style.left = `${(100 * frame) / Math.max(times.length - 1, 1)}%`;
    mark.onclick = () => seek(frame);
    return [mark];
  });
  element("deaths", HTMLElement).replaceChildren(...marks);
}

/**
 * @param {number} place
 * @param {number} tick
 * @param {number} robot
 */
async function openGame(place, tick, robot) {
  pause();
  gameChoice.selectedIndex = place = Math.max(0, Math.min(place, about.games.length - 1));
  const game = await loadGame(place);
  if (gameChoice.selectedIndex !== place) return;
  scrub.max = String(game.ticks.length - 1);
  showNotices(game);
  markDeaths(game);
  show({ game, arena: about.arenas[about.games[place].arena], frame: frameAt(game.ticks, tick), robot });
}

function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [number, tick, robot] = ["game", "tick", "robot"].map((name) => Number(wanted.get(name)) || 0);
  return openGame(about.games.findIndex((game) => game.number === number), tick, about.robots[robot - 1] ? robot - 1 : -1);
}

/** @param {KeyboardEvent} press */
function onKey(press) {
  const stride = press.shiftKey ? 20 : 1;
  /** @param {number} step */
  const shiftSpeed = (step) => (speedChoice.selectedIndex = Math.max(0, Math.min(speedChoice.selectedIndex + step, speedChoice.length - 1)));
  /** @type {Record<string, () => unknown>} */
  const actions = {
    " ": playOrPause,
    ArrowLeft: () => seek(moment.frame - stride),
    ArrowRight: () => seek(moment.frame + stride),
    Home: () => seek(0),
    End: () => seek(Infinity),
    "-": () => shiftSpeed(-1),
    "+": () => shiftSpeed(1),
    "=": () => shiftSpeed(1),
    ArrowUp: () => show({ robot: Math.max(moment.robot - 1, -1) }),
    ArrowDown: () => show({ robot: Math.min(moment.robot + 1, about.robots.length - 1) }),
    PageUp: () => openGame(gameChoice.selectedIndex - 1, 0, moment.robot),
    PageDown: () => openGame(gameChoice.selectedIndex + 1, 0, moment.robot),
  };
  if (Object.hasOwn(actions, press.key) && !press.altKey && !press.ctrlKey && !press.metaKey) {
    press.preventDefault();
    actions[press.key]();
  }
}

document.title = `${about.title} – Rebattle`;
element("title", HTMLElement).textContent = about.title;
for (const { number, arena, winner } of about.games) {
  const outcome = winner === null ? "" : `: ${about.robots[winner].label} wins`;
  gameChoice.add(new Option(`Game ${number} on ${about.arenas[arena].name}${outcome}`, String(number)));
}
await readAddress();

gameChoice.onchange = () => openGame(gameChoice.selectedIndex, 0, moment.robot);
playButton.onclick = playOrPause;
scrub.oninput = () => seek(Number(scrub.value));
element("back", HTMLButtonElement).onclick = () => seek(moment.frame - 1);
element("forward", HTMLButtonElement).onclick = () => seek(moment.frame + 1);
element("arena", HTMLCanvasElement).onclick = (click) => show({ robot: robotAt(moment, click) });
boardRows.forEach(({ row }, robot) => (row.onclick = () => show({ robot: robot === moment.robot ? -1 : robot })));
curveCanvases.forEach((canvas) => (canvas.onclick = (click) => seek(frameAt(moment.game.times, timeAt(canvas, moment.game.times, click)))));
addEventListener("keydown", onKey);
addEventListener("hashchange", readAddress);
addEventListener("resize", () => show({}));
