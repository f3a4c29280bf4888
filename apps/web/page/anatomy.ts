// An id's characters and bits in the colours of its fields, and what they say.

import { type Content, definitions, el, sentence, withAttributes } from "./dom";
import type { Field, Inspection } from "./protocol";

const LONGEST_IN_LARGE_TYPE = 100;

/** In type as large as its length allows. */
export function largeId(...content: Content[]): HTMLElement {
  const element = el("p.id", ...content);
  element.classList.toggle("long", element.textContent.length > LONGEST_IN_LARGE_TYPE);
  return element;
}

export function paintedId(inspection: Inspection): Content[] {
  return inspection.fields.flatMap((field) => [
    field.gap,
    el(`span.role-${field.role}`, field.text),
  ]);
}

function bitCells(field: Field): HTMLElement[] {
  return Array.from(field.bits, (bit) =>
    withAttributes(el(`span.role-${field.role}.bit-${bit}`, bit), { title: field.name }),
  );
}

function legendEntry(field: Field): HTMLElement {
  const size = field.bits === "" ? "" : `${field.bits.length} bits`;
  const name = el("span.name", el("b", field.name), " ", el("small", size));
  return el(`li.role-${field.role}`, name, el("code", field.value));
}

export function bitMap({ fields }: Inspection): HTMLElement[] {
  const legend = el("ul.legend", ...fields.map(legendEntry));
  const cells = fields.flatMap(bitCells);
  const map = withAttributes(el("div.bits", ...cells), {
    role: "img",
    "aria-label": "The 128 bits, coloured by the fields that follow",
  });
  return cells.length === 0 ? [legend] : [map, legend];
}

function localTime(unixMs: number): string {
  return new Date(unixMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
}

function revealed({ reveals, kind }: Inspection): Content {
  if (reveals.length > 0) {
    return el("div", ...reveals.map((phrase) => el("p", sentence(phrase))));
  }
  return kind === "v8" || kind === "unknown"
    ? "Nothing that can be read without knowing how it was made."
    : "Nothing.";
}

export function titleOf({ title, confidence }: Inspection): string {
  return confidence === "certain" ? title : `${title} (${confidence})`;
}

export function facts(inspection: Inspection): HTMLElement[] {
  const { time } = inspection;
  const rows: [string, Content][] = [["Kind", titleOf(inspection)]];
  if (time) {
    rows.push(["UTC", el("code", time.utc)], ["Local time", localTime(time.unix_ms)]);
  }
  rows.push(["Reveals", revealed(inspection)]);
  return [definitions(rows), ...inspection.notes.map((note) => el("p.note", note))];
}
