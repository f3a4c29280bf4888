import { bitMap, facts, largeId, paintedId, titleOf } from "../anatomy";
import { Controls, setOptions } from "../controls";
import type { Core } from "../core";
import {
  button,
  byId,
  card,
  definitions,
  el,
  fill,
  grouped,
  sentence,
  show,
  table,
  tableRow,
  withAttributes,
} from "../dom";
import { copyButton, showCommand } from "../export";
import type { Fault, IdentifiedLine, Inspection, ReadOptions } from "../protocol";

const MOST_CHARACTERS = 100_000;
const MOST_LINES = 500;
const BY_SHAPE: ReadOptions = { from: null, from_layout: "rfc", lenient: false };

function readOptions(controls: Controls): ReadOptions {
  return {
    from: controls.text("form") || null,
    from_layout: controls.text("layout"),
    lenient: controls.text("lenient") !== "",
  };
}

function commandFor(text: string, { from, from_layout, lenient }: ReadOptions): string[] {
  return [
    "inspect",
    ...(from ? ["--from", from] : []),
    ...(from_layout === "rfc" ? [] : ["--from-layout", from_layout]),
    ...(lenient ? ["--lenient"] : []),
    ...(text.startsWith("-") ? ["--"] : []),
    text,
  ];
}

function spellings(title: string, noun: string, texts: Record<string, string>): HTMLElement[] {
  const rows = definitions(
    Object.entries(texts).map(([name, text]) => [
      name,
      el("code", text),
      copyButton(text, `the ${name} ${noun}`),
    ]),
  );
  rows.classList.add("spellings");
  return rows.hasChildNodes() ? [card(title, rows)] : [];
}

function inspectionView(inspection: Inspection): HTMLElement[] {
  return [
    el(
      "section.card.stage",
      el("h2.caption", titleOf(inspection)),
      largeId(...paintedId(inspection)),
      ...bitMap(inspection),
    ),
    el(
      "div.columns",
      el(
        "div.stack",
        card("What it says", ...facts(inspection)),
        ...spellings("In other layouts", "layout", inspection.layouts),
      ),
      ...spellings("In every form", "form", inspection.forms),
    ),
  ];
}

function faultView(reason: string, { place }: Fault): HTMLElement {
  return el(
    "section.card.stage.fault",
    el("h2.caption", place ? `Not an id, at character ${place.column}` : "Not an id"),
    ...(place ? [largeId(place.before, el("mark", place.at), place.after)] : []),
    el("p.error", sentence(reason)),
  );
}

function idsWithin(ids: string[], choose: (id: string) => void): HTMLElement[] {
  const choices = ids.map((id) =>
    button(
      "button.small",
      () => {
        choose(id);
      },
      el("code", id),
    ),
  );
  return ids.length === 0 ? [] : [card("Ids in this line", el("div.actions", ...choices))];
}

function lineTable(lines: IdentifiedLine[], choose: (line: IdentifiedLine) => void): HTMLElement {
  const rows = lines.slice(0, MOST_LINES).map((line, i) => {
    const pick = (): void => {
      for (const other of rows) {
        other.ariaCurrent = other === row ? "true" : null;
      }
      choose(line);
    };
    const row: HTMLElement = tableRow([
      button("button.link", pick, el("code", line.text)),
      line.kind ?? el("span.error", "not an id"),
      el("code", line.time ?? ""),
    ]);
    return i === 0 ? withAttributes(row, { "aria-current": "true" }) : row;
  });
  const bad = lines.filter((line) => line.kind === undefined).length;
  const cut = lines.length > MOST_LINES ? ` The first ${MOST_LINES} are listed.` : "";
  const title = `${grouped(lines.length)} lines, ${bad === 0 ? "all ids" : `${grouped(bad)} bad`}.`;
  return card(title + cut, table("The pasted lines", ["Id", "Kind", "Time"], rows));
}

/** Returns the ids that stand within `line`, if it is not one itself. */
function showInspection(core: Core, line: string, trimmed: string, options: ReadOptions): string[] {
  const reply = core.ask("inspect", { ...options, input: line });
  showCommand("inspect-command", commandFor(trimmed, options));
  show("inspect-command", !("error" in reply));
  if ("error" in reply) {
    const fault = core.ask("page/fault", { input: line, offset: reply.offset });
    fill("inspect-result", faultView(reply.reason, fault));
    fill("inspect-status", `Not an id: ${reply.reason}`);
    return fault.within;
  }
  fill("inspect-result", ...inspectionView(reply));
  fill("inspect-status", titleOf(reply));
  return [];
}

/** Returns a function that opens this panel on an id. */
export function startInspect(core: Core): (text: string, form: string) => void {
  const controls = new Controls("inspect-form");
  const input = byId("inspect-text", HTMLTextAreaElement);
  setOptions("inspect-from", core.catalog.forms);
  setOptions("inspect-layout", core.catalog.layouts);

  const showLine = ({ line, text }: IdentifiedLine): void => {
    const within = showInspection(core, line, text, readOptions(controls));
    fill("inspect-within", ...idsWithin(within, (id) => showInspection(core, id, id, BY_SHAPE)));
  };

  const update = (): void => {
    const tooLong = input.value.length > MOST_CHARACTERS;
    const pasted = tooLong
      ? []
      : input.value.split("\n").map((line) => line.replace(/^\uFEFF/, ""));
    const lines = core.ask("page/identify", { ...readOptions(controls), lines: pasted });
    const limit = `The page reads up to ${grouped(MOST_CHARACTERS)} characters. For more, use idmill scan.`;
    fill("inspect-error", tooLong ? limit : "");
    fill("inspect-lines", ...(lines.length > 1 ? [lineTable(lines, showLine)] : []));
    show("inspect-empty", lines.length === 0 && !tooLong);
    show("inspect-output", lines.length > 0);
    if (lines[0]) {
      showLine(lines[0]);
    }
  };

  const enter = (text: string, form: string): void => {
    controls.form.reset();
    input.value = text;
    byId("inspect-from", HTMLSelectElement).value = form;
    update();
  };

  for (const example of controls.form.querySelectorAll("button")) {
    example.addEventListener("click", () => {
      enter(example.value, "");
    });
  }
  controls.watch(update);
  return (text, form) => {
    enter(text, form);
    show("inspect-panel", true);
    input.focus();
    location.hash = "inspect";
  };
}
