import { panelInAddress } from "./address";
import { Core } from "./core";
import { fill, show } from "./dom";
import { startChoose } from "./panels/choose";
import { startCollision } from "./panels/collision";
import { startGenerate } from "./panels/generate";
import { startInspect } from "./panels/inspect";
import { startOrder } from "./panels/order";

/** Shows the panel that the address names, so that each can be bookmarked. */
function route(): void {
  const links = [...document.querySelectorAll<HTMLAnchorElement>("nav a")];
  const panelOf = (link: HTMLAnchorElement): string => link.dataset.panel ?? "";
  const current = links.find((link) => panelOf(link) === panelInAddress()) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    show(`${panelOf(link)}-panel`, link === current);
  }
  document.title = `${current?.textContent ?? ""} · idmill`;
}

/** Takes the panels away too, because the module may have stopped halfway through a request. */
function showFailure(cause: unknown): void {
  show("panels", false);
  fill("failure", `idmill cannot go on (${String(cause)}). Reload it, in a current browser.`);
  show("failure", true);
}

async function start(): Promise<void> {
  const core = await Core.start();
  const inspect = startInspect(core);
  startGenerate(core, inspect);
  startOrder(core);
  startCollision(core);
  startChoose(core);
  addEventListener("hashchange", route);
  route();
}

addEventListener("error", (event) => {
  showFailure(event.message);
});
start().catch(showFailure);
