// All content is made here, as nodes. No string is ever parsed as markup.

export type Content = Node | string;

/** `el("p.note", …)` makes a paragraph of the class "note". */
export function el(selector: string, ...children: Content[]): HTMLElement {
  const [tag = "div", ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

export function withAttributes<T extends Element>(element: T, values: Record<string, string>): T {
  for (const [name, value] of Object.entries(values)) {
    element.setAttribute(name, value);
  }
  return element;
}

export function button(selector: string, onClick: () => void, ...children: Content[]): HTMLElement {
  const element = withAttributes(el(selector, ...children), { type: "button" });
  element.addEventListener("click", onClick);
  return element;
}

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) {
    throw new Error(`the page has no ${type.name} named ${id}`);
  }
  return element;
}

export function fill(id: string, ...children: Content[]): void {
  byId(id, HTMLElement).replaceChildren(...children);
}

export function show(id: string, visible: boolean): void {
  byId(id, HTMLElement).hidden = !visible;
}

export function card(title: string, ...children: Content[]): HTMLElement {
  return el("section.card", el("h2", title), ...children);
}

export function definitions(rows: [string, ...Content[]][]): HTMLElement {
  return el("dl", ...rows.map(([term, ...value]) => el("div", el("dt", term), el("dd", ...value))));
}

/** A row's first cell is its heading. */
export function tableRow([first = "", ...rest]: Content[]): HTMLElement {
  const heading = withAttributes(el("th", first), { scope: "row" });
  return el("tr", heading, ...rest.map((cell) => el("td", cell)));
}

/** A table that scrolls, by keyboard too, where there is no room for it. */
export function table(label: string, headings: string[], rows: HTMLElement[]): HTMLElement {
  const head = el(
    "tr",
    ...headings.map((text) => withAttributes(el("th", text), { scope: "col" })),
  );
  const scroller = el("div.scroller", el("table", el("thead", head), el("tbody", ...rows)));
  return withAttributes(scroller, { role: "group", "aria-label": label, tabindex: "0" });
}

export function sentence(phrase: string): string {
  return `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}.`;
}

/** "1 id" or "1,000 ids". */
export function counted(count: number | string, noun: string): string {
  const text = typeof count === "number" ? grouped(count) : count;
  return `${text} ${noun}${text === "1" ? "" : "s"}`;
}

export function grouped(count: number): string {
  return count.toLocaleString("en");
}
