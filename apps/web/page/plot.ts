// Plots that stretch to any width. Marks are SVG and labels are HTML, so that text keeps its size.

import { el, withAttributes } from "./dom";

/** Both run from 0 to 1, from the bottom left corner. */
export type Point = readonly [x: number, y: number];

export interface Axis {
  title: string;
  ticks: (readonly [at: number, label: string])[];
}

const SIZE = 1000;

function svg(tag: string, attributes: Record<string, string>): SVGElement {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

function place([x, y]: Point): string {
  return `${(x * SIZE).toFixed(1)} ${((1 - y) * SIZE).toFixed(1)}`;
}

/** Each dot is the round cap of a line of no length, which stretching leaves round. */
export function dots(style: string, points: Point[]): SVGElement {
  return svg("path", { class: style, d: points.map((point) => `M${place(point)}h0`).join("") });
}

export function line(style: string, points: Point[]): SVGElement {
  const steps = points.map((point, i) => (i === 0 ? "M" : "L") + place(point));
  return svg("path", { class: style, d: steps.join("") });
}

export function canvas(label: string, marks: SVGElement[]): SVGElement {
  const element = svg("svg", {
    class: "canvas",
    viewBox: `0 0 ${SIZE} ${SIZE}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  });
  element.append(...marks);
  return element;
}

function tickLabels(selector: string, axis: Axis): HTMLElement {
  const labels = axis.ticks.map(([at, text]) => {
    const label = el("span", text);
    label.style.setProperty("--at", `${at * 100}%`);
    return label;
  });
  return withAttributes(el(selector, ...labels), { "aria-hidden": "true" });
}

export function plot(label: string, x: Axis, y: Axis, marks: SVGElement[]): HTMLElement {
  const grid = [
    ...x.ticks.map(([at]) =>
      line("grid", [
        [at, 0],
        [at, 1],
      ]),
    ),
    ...y.ticks.map(([at]) =>
      line("grid", [
        [0, at],
        [1, at],
      ]),
    ),
  ];
  return el(
    "div.plot",
    el("p.y-title", y.title),
    tickLabels("div.y-ticks", y),
    canvas(label, [...grid, ...marks]),
    tickLabels("div.x-ticks", x),
    el("p.x-title", x.title),
  );
}
