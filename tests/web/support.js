import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export { expect };

export const PAGE = new URL("../../build/web/idmill.html", import.meta.url);
export const V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAMS = resolve(ROOT, process.env.IDMILL_BUILD ?? "build/test", "bin");

/** Runs a test, and fails it if the page made a request, threw, or broke its own policy. */
async function watched(page, use) {
  const faults = [];
  const listeners = Object.entries({
    request: (request) => request.url().split("#")[0] === PAGE.href || faults.push(request.url()),
    pageerror: (error) => faults.push(error.message),
    console: (message) => message.type() === "error" && faults.push(message.text()),
  });
  listeners.forEach(([event, listener]) => page.on(event, listener));
  await use(page);
  listeners.forEach(([event, listener]) => page.off(event, listener));
  expect(faults).toEqual([]);
}

/** For a test that changes the browser: its clock, its randomness or its screen. */
export const testAlone = base.extend({ page: ({ page }, use) => watched(page, use) });

/** The others load the page afresh in one tab, because opening a window costs more than they do. */
export const test = base.extend({
  tab: [async ({ browser }, use) => use(await browser.newPage()), { scope: "worker" }],
  page: async ({ tab }, use) => {
    await tab.goto("about:blank");
    await watched(tab, use);
  },
});

/** Opens the page at a panel, and returns the panel. */
export async function open(page, name) {
  await page.goto(`${PAGE.href}#${name}`);
  const panel = page.locator(`#${name}-panel`);
  await expect(panel).toBeVisible();
  return panel;
}

/** Runs a shell command with this build's `idmill`. */
export function run(command, input = "") {
  return spawnSync("sh", ["-c", `idmill() { "$0" "$@"; }; ${command}`, `${PROGRAMS}/idmill`], {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
}

export function linesOf(text) {
  return text.split("\n").slice(0, -1);
}

/** The lines that a command prints. It must succeed. */
export function output(command, lines = []) {
  const { status, stdout, stderr } = run(command, lines.join("\n"));
  expect({ command, status, stderr }).toEqual({ command, status: 0, stderr: "" });
  return linesOf(stdout);
}

export function json(command) {
  return JSON.parse(output(command.replace(/^idmill \w+/, "$& --json"))[0]);
}

/** The command that a panel says gives the same result. */
export function commandOf(panel) {
  return panel.locator(".command code").textContent();
}

export async function downloaded(button) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return linesOf(readFileSync(await download.path(), "utf8"));
}

export async function copied(button) {
  await button.click();
  await expect(button.page().locator("#toast")).toContainText("Copied");
  return button.page().evaluate(() => navigator.clipboard.readText());
}

/** The terms and values in the card of that title. */
export function definitionsIn(panel, title) {
  const card = panel.locator(".card", { has: panel.page().locator(`h2:text-is("${title}")`) });
  return card
    .locator("dl > div")
    .evaluateAll((rows) =>
      Object.fromEntries(
        rows.map(({ firstChild: term, lastChild: value }) => [
          term.textContent,
          value.firstChild.textContent,
        ]),
      ),
    );
}

export function cellsIn(container) {
  return container
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** The points of an SVG path, from 0 to 1 and from the bottom left corner. */
export async function pointsOf(path) {
  const steps = (await path.getAttribute("d")).matchAll(/[ML]([\d.]+) ([\d.]+)/g);
  return [...steps].map(([, x, y]) => ({ x: x / 1000, y: 1 - y / 1000 }));
}
