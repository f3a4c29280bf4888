import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import axe from "axe-core";
import { commandOf, expect, open, PAGE, test, testAlone, V7 } from "./support.js";

const PANELS = ["Generate", "Inspect", "Order", "Collision", "Choose"];

const goTo = (page, name) => page.getByRole("link", { name }).click();

async function expectUsable(page) {
  const violations = await page.evaluate(async () => {
    const results = await window.axe.run({ resultTypes: ["violations"] });
    return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  });
  expect(violations).toEqual([]);
  const overflow = await page
    .locator("html")
    .evaluate((root) => root.scrollWidth - root.clientWidth);
  expect(overflow).toBe(0);
  const spilt = await page
    .locator("label:visible, button:visible, nav a, .thumbnail > :not(svg)")
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
    );
  expect(spilt).toEqual([]);
  const ticks = await page
    .locator(".x-ticks span:visible")
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  expect(ticks.filter((tick, i) => tick.left < ticks[i - 1]?.right)).toEqual([]);
}

test("the file is under 500 KB", () => {
  expect(statSync(PAGE).size).toBeLessThan(500_000);
});

test("it works from a static host, and its policy forbids a request even to that", async ({
  context,
}) => {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(PAGE));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/tools/ids.html`);
    await expect(page.locator("#generate-id")).toHaveText(/^.{14}7.{21}$/);
    const outcomes = await page.evaluate(async () => {
      const image = Object.assign(new Image(), { src: "/image" });
      const attempts = await Promise.allSettled([fetch("/fetch"), image.decode()]);
      return attempts.map(({ status }) => status);
    });
    expect(outcomes).toEqual(["rejected", "rejected"]);
    expect(asked).toEqual(["/tools/ids.html"]);
  } finally {
    server.close();
    server.closeAllConnections();
  }
});

test("each panel has an address, and pasted ids stay out of it and of storage", async ({
  page,
}) => {
  const panel = await open(page, "inspect");
  await panel.getByRole("textbox").fill(V7);
  await goTo(page, "Choose");
  await expect(page).toHaveTitle("Choose · idmill");
  await page.goBack();
  await expect(panel.locator(".id")).toBeVisible();
  expect(page.url()).toBe(`${PAGE.href}#inspect`);
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  await page.goto(`${PAGE.href}#nowhere`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Generate ids");
});

test("Order, Collision and Choose keep their settings in a link and over a reload", async ({
  page,
}) => {
  const changes = {
    order: async (panel) => {
      await panel.getByRole("radio", { name: "UUIDv1" }).check();
      await panel.getByRole("button", { name: "in SQL Server" }).click();
    },
    collision: async (panel) => {
      await panel.getByRole("textbox", { name: "Rate" }).fill("250/min");
      await panel.getByRole("slider", { name: "Length" }).fill("9");
    },
    choose: async (panel) => {
      await panel.getByLabel("in URLs").check();
      await panel.getByLabel("ULIDs already").check();
      await panel.getByLabel("Database", { exact: true }).selectOption("mysql");
    },
  };
  for (const [name, change] of Object.entries(changes)) {
    const panel = await open(page, name);
    const usual = await commandOf(panel);
    await change(panel);
    const [address, changed] = [page.url(), await commandOf(panel)];
    expect(changed).not.toBe(usual);
    await goTo(page, "Generate");
    await goTo(page, name);
    await expect(page).toHaveURL(address);
    await page.reload();
    await expect(panel.locator(".command code")).toHaveText(changed);
    await page.goto(`${PAGE.href}#${name}?kind=%3Cb%3E&engine=x&storage=&need=x`);
    await expect(panel.locator(".command code")).toHaveText(usual);
  }
  await goTo(page, "Collision");
  await page.getByRole("textbox", { name: "Rate" }).fill(V7);
  expect(page.url()).not.toContain(V7);
});

test("it can be used by keyboard alone", async ({ page }) => {
  await open(page, "generate");
  const press = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
  };
  await press(...PANELS.map(() => "Tab"), "Tab", "ArrowRight", "ArrowRight");
  const id = await page.locator("#generate-id").textContent();
  expect(id).toMatch(/^[0-9A-Z]{26}$/);
  await press("Tab", "Enter");
  await expect(page.locator("#toast")).toHaveText("Copied the id");
  await press("Tab", "Tab", "Tab", "Enter");
  // Both panels show until the hashchange event, and two textboxes would be an error at once.
  await expect(page.locator("#generate-panel")).toBeHidden();
  await expect(page.getByRole("textbox")).toBeFocused();
  await expect(page.getByRole("textbox")).toHaveValue(id);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 320],
]) {
  testAlone(
    `axe finds nothing, and nothing overflows: ${colorScheme}, ${width} px`,
    async ({ page }) => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      await open(page, "generate");
      await page.evaluate(axe.source);
      await page.getByLabel("How many").fill("50");
      await goTo(page, "Inspect");
      await expect(page.locator("#inspect-panel")).toBeVisible();
      await page.getByRole("textbox").fill(`id=${V7}\nc232ab00-9414-11ec-b3c8-9f6bdeced846`);
      await expectUsable(page);
      await page.getByRole("button", { name: "c232ab00" }).click();
      for (const name of PANELS) {
        await goTo(page, name);
        await expect(page.locator(`#${name.toLowerCase()}-panel`)).toBeVisible();
        await expectUsable(page);
      }
    },
  );
}

test("what the address has and the page does not know is named", async ({ page }) => {
  const note = page.locator("#address-note");
  await page.goto(`${PAGE.href}#collision?kind=v9&rate=5/s&colour=red`);
  await expect(note).toContainText("“kind=v9” or “colour=red”");
  await expect(page.getByLabel("Rate", { exact: true })).toHaveValue("5/s");
  await page.getByLabel("Rate", { exact: true }).fill("6/s");
  await expect(note).toBeHidden();
  await page.goto(`${PAGE.href}#nowhere`);
  await expect(note).toContainText("“#nowhere”");
  await page.goto(`${PAGE.href}#order?storage=mysql:binary`);
  await expect(page.locator("#order-title")).toHaveText("MySQL BINARY(16)");
  await expect(note).toBeHidden();
});
