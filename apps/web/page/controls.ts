import { byId } from "./dom";

/** A panel's form. Its controls are read by name. */
export class Controls {
  readonly form: HTMLFormElement;

  constructor(id: string) {
    this.form = byId(id, HTMLFormElement);
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
    });
  }

  /** Calls `update` now, and after each change. */
  watch(update: () => void): void {
    this.form.addEventListener("input", update);
    update();
  }

  text(name: string): string {
    return this.all(name)[0] ?? "";
  }

  /** The values of the ticked boxes of that name. */
  all(name: string): string[] {
    return new FormData(this.form).getAll(name).filter((value) => typeof value === "string");
  }

  /** Marks the named control, and no other, as holding a wrong value. */
  blame(name: string): void {
    for (const input of this.form.querySelectorAll("input")) {
      input.setAttribute("aria-invalid", String(input.name === name));
    }
  }
}

/** Keeps an option of no value. A page saved from the browser has the others already. */
export function setOptions(id: string, names: string[]): void {
  const select = byId(id, HTMLSelectElement);
  const kept = [...select.options].filter(({ value }) => value === "");
  select.replaceChildren(...kept, ...names.map((name) => new Option(name, name)));
}
