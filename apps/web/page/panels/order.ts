import { Controls } from "../controls";
import type { Core } from "../core";
import { button, byId, el, fill, grouped, show, table, tableRow, withAttributes } from "../dom";
import { download, showCommand } from "../export";
import { type Axis, canvas, dots, plot, type Point } from "../plot";
import type { Index, Storage } from "../protocol";

const ENTRIES_LISTED = 9;

const TIME_AXIS: Axis = {
  title: "Time of creation",
  ticks: [
    [0, "00:00"],
    [0.25, "06:00"],
    [0.5, "12:00"],
    [0.75, "18:00"],
    [1, "24:00"],
  ],
};
const INDEX_AXIS: Axis = {
  title: "Position in the index",
  ticks: [
    [0, "first"],
    [0.5, "middle"],
    [1, "last"],
  ],
};

/** One id for each minute. */
interface Day {
  kind: string;
  ids: string[];
}

function titleOf({ engine, type }: Storage): string {
  return `${engine} ${type}`;
}

function scatter({ rows, refused, in_order }: Index): SVGElement {
  const made = rows.length + refused;
  const points = rows.map((row, position): Point => [row / made, position / rows.length]);
  return dots(in_order ? "dots good" : "dots bad", points);
}

function describe(index: Index, storage: Storage): string {
  return `${index.in_order ? "A diagonal" : "A cloud"} in ${titleOf(storage)}`;
}

function verdict({ rows, appended, refused, in_order }: Index): HTMLElement[] {
  const parts = [
    in_order ? el("p.badge.good", "In order") : el("p.badge.bad", "Scattered"),
    el("p.figure", `${grouped(appended)} of ${grouped(rows.length)}`),
    el(
      "p",
      "inserts went to the end of the index. ",
      in_order
        ? "Only its last pages need to be in memory, however large the table grows."
        : "The others went in between, so a large table keeps reading and splitting old pages.",
    ),
  ];
  if (refused > 0) {
    parts.push(el("p.note", `This type refuses ${grouped(refused)} of the ids. Use BINARY(16).`));
  }
  return parts;
}

function firstEntries(day: Day, { rows }: Index): HTMLElement {
  const entries = rows.slice(0, ENTRIES_LISTED).map((minute) => {
    const time = new Date(minute * 60_000).toISOString().slice(11, 16);
    return tableRow([el("code", day.ids[minute] ?? ""), time]);
  });
  return table("The first entries of the index", ["Id", "Made at"], entries);
}

export function startOrder(core: Core): void {
  const { storages } = core.catalog;
  const controls = new Controls("order-form");
  const select = byId("order-storage", HTMLSelectElement);
  select.replaceChildren(...storages.map((storage) => new Option(titleOf(storage), storage.name)));
  let day: Day = { kind: "", ids: [] };

  const indexIn = (storage: Storage): Index =>
    core.ask("page/index", { ids: day.ids, storage: storage.name });

  const thumbnail = (storage: Storage, chosen: Storage): HTMLElement => {
    const index = indexIn(storage);
    const choose = (): void => {
      select.value = storage.name;
      update();
      byId(`order-${storage.order}`, HTMLElement).focus();
    };
    const picture = canvas(index.in_order ? "A diagonal in" : "A cloud in", [scatter(index)]);
    const caption = [el("b", storage.engine), " ", el("small", storage.type)];
    return withAttributes(button("button.thumbnail", choose, picture, ...caption), {
      id: `order-${storage.order}`,
      "aria-pressed": String(storage === chosen),
    });
  };

  const chosenStorage = (): Storage | undefined => {
    const chosen = storages[select.selectedIndex];
    const isItsText = ({ engine, type }: Storage): boolean =>
      engine === chosen?.engine && type === "text";
    return day.kind === "nanoid" ? storages.find(isItsText) : chosen;
  };

  const update = (): void => {
    const kind = controls.text("kind");
    const made = kind === day.kind ? day : core.ask("page/day", { kind });
    if ("error" in made) {
      throw new Error(made.reason);
    }
    day = { kind, ids: made.ids };
    const storage = chosenStorage();
    if (!storage) {
      return;
    }
    const index = indexIn(storage);
    fill("order-title", titleOf(storage));
    fill("order-plot", plot(describe(index, storage), TIME_AXIS, INDEX_AXIS, [scatter(index)]));
    fill("order-verdict", ...verdict(index));
    fill("order-entries", firstEntries(day, index));
    const onePerOrder = storages.filter(
      (each) => each === storages.find(({ order }) => order === each.order),
    );
    fill("order-others", ...onePerOrder.map((each) => thumbnail(each, storage)));
    showCommand("order-command", ["sort", "--order", storage.order]);
    show("order-command", kind !== "nanoid");
    show("order-comparison", kind !== "nanoid");
    show("order-text-only", kind === "nanoid");
  };

  byId("order-download", HTMLButtonElement).addEventListener("click", () => {
    download(`${day.kind}-day.txt`, `${day.ids.join("\n")}\n`);
  });
  controls.watch(update);
}
