// An id's characters and bits in the colours of its fields, and what they say.

import { type Content, counted, definitions, el, sentence, withAttributes } from "./dom";
import type { Field, Inspection } from "./protocol";

const LONGEST_IN_LARGE_TYPE = 100;

/** In type as large as its length allows. */
export function largeId(...content: Content[]): HTMLElement {
  const element = el("p.id", ...content);
  element.classList.toggle("long", element.textContent.length > LONGEST_IN_LARGE_TYPE);
  return element;
}

export function paintedId({ fields, text }: Inspection): Content[] {
  let done = 0;
  const painted = fields.flatMap((field) => {
    const separator = text.slice(done, field.offset);
    done = field.offset + field.text.length;
    return [separator, el(`span.role-${field.role}`, field.text)];
  });
  return [...painted, text.slice(done)];
}

function bitsOf({ hex }: Inspection): string {
  return hex === null
    ? ""
    : BigInt(`0x${hex}`)
        .toString(2)
        .padStart(hex.length * 4, "0");
}

function bitCells(field: Field, bits: string): HTMLElement[] {
  return Array.from(bits.slice(field.first_bit, field.first_bit + field.bits), (bit) =>
    withAttributes(el(`span.role-${field.role}.bit-${bit}`, bit), { title: field.name }),
  );
}

function legendEntry(field: Field): HTMLElement {
  const size = field.bits === 0 ? "" : counted(field.bits, "bit");
  const name = el("span.name", el("b", field.name), " ", el("small", size));
  return el(`li.role-${field.role}`, name, el("code", field.value));
}

export function bitMap(inspection: Inspection): HTMLElement[] {
  const { fields } = inspection;
  const bits = bitsOf(inspection);
  const legend = el("ul.legend", ...fields.map(legendEntry));
  const cells = fields.flatMap((field) => bitCells(field, bits));
  const map = withAttributes(el("div.bits", ...cells), {
    role: "img",
    "aria-label": `The ${cells.length} bits, coloured by the fields that follow`,
  });
  return cells.length === 0 ? [legend] : [map, legend];
}

function localTime(unixMs: number): string {
  return new Date(unixMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
}

function revealed({ reveals_text: reveals, reveals_nothing }: Inspection): Content {
  if (reveals.length > 0) {
    return el("div", ...reveals.map((phrase) => el("p", sentence(phrase))));
  }
  return reveals_nothing ? "Nothing." : "Nothing that can be read without knowing how it was made.";
}

export function titleOf({ title, confidence }: Inspection): string {
  return confidence === "certain" ? title : `${title} (${confidence})`;
}

export function madeAt({ time, unix_ms }: Inspection): HTMLElement[] {
  return time === null || unix_ms === null
    ? []
    : [el("p.made", "Made ", el("b", localTime(unix_ms)), " ", el("code", time))];
}

export function facts(inspection: Inspection): HTMLElement[] {
  const { time, unix_ms } = inspection;
  const rows: [string, Content][] = [["Kind", titleOf(inspection)]];
  if (time !== null && unix_ms !== null) {
    rows.push(["UTC", el("code", time)], ["Local time", localTime(unix_ms)]);
  }
  rows.push(["Reveals", revealed(inspection)]);
  const notes = [...inspection.notes, ...inspection.readings.map((each) => each.explanation)];
  return [definitions(rows), ...notes.map((note) => el("p.note", note))];
}
