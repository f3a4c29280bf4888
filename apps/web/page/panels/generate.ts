import { bitMap, facts, largeId, paintedId } from "../anatomy";
import { Controls, setOptions } from "../controls";
import type { Core } from "../core";
import { byId, card, definitions, el, fill, grouped, sentence, show } from "../dom";
import { copy, download, showCommand } from "../export";
import type { Generated, GenerateRequest } from "../protocol";

/** Laying out every line of the largest batch would take the browser seconds. */
const MOST_CHARACTERS_SHOWN = 50_000;
const MOST_LINES_SHOWN = 1000;

function readRequest(controls: Controls): GenerateRequest {
  return {
    kind: controls.text("kind"),
    count: Number(controls.text("count")),
    form: controls.text("form"),
    prefix: controls.text("prefix"),
    length: Number(controls.text("length")),
    alphabet: controls.text("alphabet"),
  };
}

function takesPrefix({ kind, form }: GenerateRequest): boolean {
  return kind !== "nanoid" && (form || kind) === "typeid";
}

function commandFor(request: GenerateRequest, usualAlphabet: string): string[] {
  const { kind, count, form, prefix, length, alphabet } = request;
  const isNanoid = kind === "nanoid";
  return [
    ...["new", kind],
    ...(count > 1 ? ["-n", String(count)] : []),
    ...(!isNanoid && form ? ["--to", form] : []),
    ...(takesPrefix(request) && prefix ? ["--prefix", prefix] : []),
    ...(isNanoid ? ["--length", String(length)] : []),
    ...(isNanoid && alphabet !== usualAlphabet ? [`--alphabet=${alphabet}`] : []),
  ];
}

function showList(lines: string, count: number): void {
  const shown = lines.slice(0, MOST_CHARACTERS_SHOWN).split("\n").slice(0, -1);
  shown.splice(MOST_LINES_SHOWN);
  fill("generate-list", shown.join("\n"));
  fill(
    "generate-list-title",
    shown.length < count
      ? `The first ${grouped(shown.length)} of ${grouped(count)} ids. Copy and Download take all.`
      : `${grouped(count)} ids`,
  );
}

function showFirst(core: Core, generated: Generated, id: string): void {
  fill("generate-id", largeId(id));
  if ("bits" in generated) {
    const rows = definitions([
      ["Kind", "Nano ID"],
      ["Random bits", generated.bits],
      ["Reveals", "Nothing."],
    ]);
    const hint = el("p.hint", "The Collision panel shows how many bits your rate needs.");
    fill("generate-anatomy", card("What it says", rows, hint));
    return;
  }
  const reply = core.ask("inspect", {
    input: generated.first,
    from: null,
    from_layout: "rfc",
    lenient: false,
  });
  if ("error" in reply) {
    throw new Error(reply.reason);
  }
  if (reply.text === id) {
    fill("generate-id", largeId(...paintedId(reply)));
  }
  fill(
    "generate-anatomy",
    card("Its bits", ...bitMap(reply)),
    card("What it says", ...facts(reply)),
  );
}

export function startGenerate(core: Core, inspect: (text: string, form: string) => void): void {
  const controls = new Controls("generate-form");
  setOptions("generate-to", core.catalog.forms);
  byId("generate-alphabet", HTMLInputElement).value = core.catalog.alphabet;
  let lines = "";
  const firstId = (): string => lines.slice(0, lines.indexOf("\n"));

  const update = (): void => {
    const request = readRequest(controls);
    show("generate-inspect", request.kind !== "nanoid");
    show("generate-to-field", request.kind !== "nanoid");
    show("generate-prefix-field", takesPrefix(request));
    show("generate-length-field", request.kind === "nanoid");
    show("generate-alphabet-field", request.kind === "nanoid");
    const reply = core.ask("page/generate", request);
    const refused = "error" in reply;
    controls.blame(refused ? (reply.field ?? "") : "");
    fill("generate-error", refused ? sentence(reply.reason) : "");
    show("generate-result", !refused);
    show("generate-details", !refused);
    if (!refused) {
      lines = reply.lines;
      showFirst(core, reply, firstId());
      show("generate-batch", request.count > 1);
      fill("generate-copy", request.count > 1 ? "Copy all" : "Copy");
      showList(lines, request.count);
      showCommand("generate-command", commandFor(request, core.catalog.alphabet));
    }
  };

  const actions: Record<string, () => void> = {
    again: update,
    copy: () => {
      const { count } = readRequest(controls);
      void (count === 1 ? copy(firstId(), "the id") : copy(lines, `${grouped(count)} ids`));
    },
    download: () => {
      download(`${controls.text("kind")}.txt`, lines);
    },
    inspect: () => {
      inspect(firstId(), controls.text("form"));
    },
  };
  for (const [name, action] of Object.entries(actions)) {
    byId(`generate-${name}`, HTMLButtonElement).addEventListener("click", action);
  }
  controls.watch(update);
}
