// Drives the page in headless Chromium. REBATTLE names the program, and CHROMIUM the browser if it is not on PATH.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, test } from "node:test";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "viewer-"));
const program = resolve(process.env.REBATTLE ?? "../../target/release/rebattle");
const rebattle = (line) => execFileSync(program, line.split(" "), { cwd: folder, encoding: "utf8" });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const complaints = [];

async function open(address) {
  const page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => /^https?:/.test(request.url()) && complaints.push(request.url()));
  await page.goto(`file://${folder}/${address}`);
  await page.getByText(/^tick \d+/).waitFor();
  return page;
}

const tickOf = async (page) => Number((await page.textContent("#clock")).split(" ")[1]);

async function agreesWithDump(page, game, robot) {
  const dumped = JSON.parse(rebattle(`dump match.rbl --game ${game} --ticks ${await tickOf(page)}`)).robots;
  for (const [shown, field] of Object.entries({ x: "x", y: "y", heading: "heading", radar: "radar", energy: "energy", shotEnergy: "shot_energy" })) {
    assert.ok(Math.abs((await page.textContent(`#state .${shown}`)) - dumped[robot][field]) < 0.00051, field);
  }
  assert.deepEqual(await page.locator("#talk .received").allTextContents(), dumped[robot].received);
  assert.deepEqual(await page.locator("#talk .sent").allTextContents(), dumped[robot].sent);
  assert.deepEqual(await page.locator("#board .points").allTextContents(), dumped.map((it) => String(it.points)));
}

afterEach(() => assert.deepEqual(complaints, []));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

rebattle("run hunter sniper spinner rammer --games 3 --seed 1 -o match.rbl");
rebattle("view match.rbl");

test("it plays, seeks, steps back and selects a robot, and shows what dump does", async () => {
  const page = await open("match.html");
  const picture = () => page.evaluate(() => document.getElementById("arena").toDataURL());
  const atStart = await picture();
  await page.click("#play");
  await page.getByText(/^tick \d\d/).waitFor();
  await page.keyboard.press("Space");
  assert.equal(await page.textContent("#play"), "Play");
  assert.notEqual(await picture(), atStart);

  await page.fill("#scrub", "200");
  await page.click("#back");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await tickOf(page), 198);
  await page.click("#board tr:nth-child(2)");
  assert.equal(await page.textContent("#selected"), "sniper");
  await agreesWithDump(page, 1, 1);
  await page.waitForURL(/#game=1&tick=198&robot=2$/);

  await page.click("canvas[data-curve=score]");
  assert.notEqual(await tickOf(page), 198);
  for (const key of ["Home", "Shift+ArrowRight", "End"]) {
    await page.keyboard.press(key);
    await agreesWithDump(page, 1, 1);
  }
  await page.locator("#deaths button").first().dispatchEvent("click");
  assert.match(rebattle(`dump match.rbl --game 1 --events --ticks ${await tickOf(page)}`), /"death"/);
});

test("the address keeps a moment, and the keyboard changes game, robot and speed", async () => {
  const page = await open("match.html#game=2&tick=150&robot=3");
  assert.equal(await tickOf(page), 150);
  await agreesWithDump(page, 2, 2);
  for (const key of ["ArrowDown", "+", "PageDown"]) await page.keyboard.press(key);
  await page.waitForURL(/#game=3&tick=0&robot=4$/);
  assert.equal(await page.inputValue("#speed"), "2");
  await agreesWithDump(page, 3, 3);
});

test("robots' text stays text", async () => {
  const text = "</script><img src=x onerror=alert(1)>";
  writeFileSync(join(folder, "odd.toml"), `ticks = 3\n[[robots]]\nscript = '''\n0 Name ${text}\n1 Print ${text}\n'''\n[[robots]]`);
  rebattle("convert odd.toml -o odd.rbl");
  rebattle("view odd.rbl");
  const page = await open("odd.html#tick=1&robot=1");
  assert.deepEqual([await page.textContent("#selected"), await page.textContent("#talk .sent")], [text, `Print ${text}`]);
  assert.equal(await page.locator("img").count(), 0);
});

test("it says when its frames are approximate, and only then", async () => {
  copyFileSync(new URL("../../tests/physics-1.rbl", import.meta.url), join(folder, "old.rbl"));
  rebattle("view old.rbl");
  assert.ok(await (await open("old.html")).getByText(/^Approximate: the log has physics version 1,/).isVisible());
  assert.equal(await (await open("match.html")).getByText(/^Approximate/).count(), 0);
});
