import { Controls } from "../controls";
import type { Core } from "../core";
import { byId, el, fill, grouped, show, table, tableRow } from "../dom";
import { showCommand } from "../export";
import { type Axis, dots, line, plot, type Point } from "../plot";
import type { CollisionRequest, Odds } from "../protocol";

/** A position of a slider: its number, how it reads, and how the command line spells it. */
interface Step {
  value: number;
  label: string;
  argument: string;
}

const HOUR = 3600;
const DAY = 24 * HOUR;
const YEAR = 365.2425 * DAY;

const RATES: Step[] = [
  ...[1, 10, 100, 1000].map((n) => ({
    value: n / HOUR,
    label: `${grouped(n)} an hour`,
    argument: `${n}/h`,
  })),
  ...[1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9].map((n) => ({
    value: n,
    label: `${grouped(n)} a second`,
    argument: `${n}/s`,
  })),
];

const DURATIONS: Step[] = [
  { value: HOUR, label: "1 hour", argument: "1h" },
  { value: DAY, label: "1 day", argument: "1d" },
  { value: 30 * DAY, label: "30 days", argument: "30d" },
  { value: YEAR, label: "1 year", argument: "1y" },
  { value: 10 * YEAR, label: "10 years", argument: "10y" },
  { value: 100 * YEAR, label: "100 years", argument: "100y" },
];

/** In this order the first 10, 16, 36 and 62 are the alphabets that people use. */
const SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";

const VERDICTS = [
  { below: 1e-6, style: "good", text: "Less than one in a million" },
  { below: 0.01, style: "warn", text: "Possible: keep a unique index, and retry" },
  { below: Infinity, style: "bad", text: "Too likely for a key" },
];

const LONGEST_TIME = 1e10 * YEAR;
const DECADES_OF_CHANCE = 30;
const CURVE_STEPS = 200;
const TIMES = Array.from({ length: CURVE_STEPS + 1 }, (_, i) => LONGEST_TIME ** (i / CURVE_STEPS));

const xOf = (seconds: number): number => Math.log(seconds) / Math.log(LONGEST_TIME);
const yOf = (chance: number): number => 1 + Math.log10(chance) / DECADES_OF_CHANCE;

const TIME_AXIS: Axis = {
  title: "Time at this rate",
  ticks: [
    [xOf(1), "1 s"],
    [xOf(HOUR), "1 h"],
    [xOf(YEAR), "1 y"],
    [xOf(1e3 * YEAR), "1,000 y"],
    [xOf(1e6 * YEAR), "1e6 y"],
    [xOf(1e9 * YEAR), "1e9 y"],
  ],
};
const CHANCE_AXIS: Axis = {
  title: "Chance of any collision",
  ticks: [1, 1e-6, 1e-12, 1e-18, 1e-24, 1e-30].map((p) => [
    yOf(p),
    p === 1 ? "100%" : p.toExponential(),
  ]),
};

function isOnPlot([, y]: Point): boolean {
  return y >= 0;
}

function curve(style: string, odds: Odds): SVGElement {
  return line(style, odds.curve.map((p, i): Point => [i / CURVE_STEPS, yOf(p)]).filter(isOnPlot));
}

function labelSlider(name: string, text: string): void {
  byId(`collision-${name}`, HTMLInputElement).ariaValueText = text;
  fill(`collision-${name}-value`, text);
}

function readSlider(controls: Controls, name: string, steps: Step[]): Step {
  const step = steps[Number(controls.text(name))];
  if (!step) {
    throw new Error(`the ${name} slider has too many positions`);
  }
  labelSlider(name, step.label);
  return step;
}

function headline(odds: Odds, duration: Step): HTMLElement[] {
  const verdicts = VERDICTS.filter(({ below }) => odds.probability < below).slice(0, 1);
  return [
    ...verdicts.map(({ style, text }) => el(`p.badge.${style}`, text)),
    el("p.figure", odds.chance),
    el(
      "p",
      `is the chance of any collision in ${duration.label}: ${odds.count} ids, of ${odds.bits} random bits.`,
    ),
  ];
}

function showOdds(core: Core, request: CollisionRequest, duration: Step): void {
  const odds = core.ask("page/odds_curve", request);
  const here: Point = [xOf(request.seconds), yOf(odds.probability)];
  const marks = [
    curve("curve reference", core.ask("page/odds_curve", { ...request, kind: "v4" })),
    curve("curve", odds),
    dots("marker", [here].filter(isOnPlot)),
  ];
  const rows = odds.milestones.map(({ chance, time, count }) => tableRow([chance, time, count]));
  fill("collision-answer", ...headline(odds, duration));
  fill(
    "collision-plot",
    plot(
      "The chance of a collision as time passes, on logarithmic scales",
      TIME_AXIS,
      CHANCE_AXIS,
      marks,
    ),
  );
  fill("collision-milestones", table("When the risk is reached", ["Chance", "After", "Ids"], rows));
  fill("collision-safe-length", String(odds.safe_length));
  show("collision-per-millisecond", odds.per_millisecond);
}

export function startCollision(core: Core): void {
  const controls = new Controls("collision-form");
  controls.watch(() => {
    const kind = controls.text("kind");
    const length = Number(controls.text("length"));
    const symbols = Number(controls.text("symbols"));
    const alphabet = SYMBOLS.slice(0, symbols);
    const rate = readSlider(controls, "rate", RATES);
    const duration = readSlider(controls, "duration", DURATIONS);
    labelSlider("length", `${length} characters`);
    labelSlider("symbols", `${symbols} symbols`);
    fill("collision-alphabet", alphabet);
    show("collision-shape", kind === "nanoid");
    show("collision-advice", kind === "nanoid");
    showOdds(
      core,
      { kind, length, symbols, per_second: rate.value, seconds: duration.value, times: TIMES },
      duration,
    );
    showCommand("collision-command", [
      ...["collision", "--kind", kind],
      ...(kind === "nanoid" ? ["--length", String(length)] : []),
      ...(kind === "nanoid" && alphabet !== SYMBOLS ? ["--alphabet", alphabet] : []),
      ...["--rate", rate.argument, "--duration", duration.argument],
    ]);
  });
}
