// The scoreboard, and the selected robot's state and messages. Robots' text only ever becomes `textContent`.

import { about, element } from "./game.js";

/** @type {Record<string, string>} */
const SPEAKERS = { "<": "received", ">": "sent", "!": "stderr", "#": "host" };
const STATE_NAMES = { x: "x", y: "y", heading: "heading", speed: "speed", cannon: "cannon", radar: "radar", energy: "energy", shotEnergy: "shot energy" };

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const boardRows = about.robots.map(({ label, colour }) => {
  const [swatch, bar] = [make("span", "swatch"), make("div", "bar")];
  swatch.style.background = bar.style.background = colour;
  const [energy, points] = [make("td", "energy"), make("td", "points")];
  const row = make("tr", "", make("td", "", swatch, label), make("td", "", bar), energy, points);
  row.title = label;
  element("board", HTMLElement).append(row);
  return { row, bar, energy, points };
});

/** @param {import("./game.js").Moment} moment */
export function showPanels({ game, frame, robot: selected }) {
  boardRows.forEach(({ row, bar, energy, points }, robot) => {
    const { tracks } = game.robots[robot];
    const left = Math.max(tracks.energy[frame], 0);
    row.className = tracks.alive[frame] ? "" : "dead";
    row.ariaSelected = String(robot === selected);
    bar.style.width = `${Math.min((100 * left) / about.maxEnergy, 100)}%`;
    energy.textContent = left.toFixed(1);
    points.textContent = String(tracks.points[frame]);
  });

  const reel = game.robots[selected];
  element("selected", HTMLElement).textContent = reel ? about.robots[selected].label : "Select a robot for details";
  const state = Object.entries(reel ? STATE_NAMES : {}).flatMap(([track, name]) => [
    make("dt", "", name),
    make("dd", track, reel.tracks[track][frame].toFixed(3)),
  ]);
  element("state", HTMLElement).replaceChildren(...state);
  const lines = (reel?.talk[frame] ?? "").split("\n").filter(Boolean);
  element("talk", HTMLElement).replaceChildren(...lines.map((line) => make("li", SPEAKERS[line[0]], line.slice(1))));
}
