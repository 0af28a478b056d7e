import { ChangeDetector, h, setAttribute, setText, Surface } from "../dom.js";
import type { Playhead } from "../match/playhead.js";
import { clamp } from "../numbers.js";
import { LOOK_BACK_SECONDS, type Reading } from "./measure.js";
import type { Sight } from "./sight.js";

interface Series {
  readonly title: string;
  readonly colour: string;
  readonly unit: string;
  readonly decimals: number;
  /** The axis ends at the first of these that is high enough, or else at the highest value. */
  readonly ceilings: readonly number[];
  readonly valueOf: (reading: Reading) => number | undefined;
}

const SERIES: readonly Series[] = [
  {
    title: "Aim error",
    colour: "#ffc247",
    unit: "°",
    decimals: 1,
    ceilings: [4, 20, 60, 180],
    valueOf: ({ aimError }) => aimError,
  },
  {
    title: "Turn",
    colour: "#45dbd4",
    unit: "°/s",
    decimals: 0,
    ceilings: [100, 400, 1000, 2000, 4000, 12000],
    valueOf: ({ turnSpeed }) => turnSpeed,
  },
];
const SIGHTS: Record<Sight, { readonly text: string; readonly colour: string }> = {
  onScreen: { text: "on screen", colour: "#eceef4" },
  clear: { text: "clear line, off screen", colour: "#707b9c" },
  blocked: { text: "out of sight", colour: "#272d3d" },
};

const LEFT_PIXELS = 34;
const RIGHT_PIXELS = 6;
const GAP_PIXELS = 12;
const SIGHT_PIXELS = 8;
const TIME_AXIS_PIXELS = 18;
const GRID_COLOUR = "#272d3d";
const TEXT_COLOUR = "#98a0b6";
const CURSOR_COLOUR = "#eceef4";

/** The aim's error, the speed of turn and sight before a kill. It is also a slider for the playhead. */
export class Plot {
  readonly element: HTMLElement;

  readonly #surface = new Surface("plot");
  readonly #values = SERIES.map(() => h("b"));
  readonly #sight = h("span", { className: "sight" });
  readonly #inputs = new ChangeDetector();
  /** Latest first. */
  #readings: readonly Reading[] = [];

  constructor(
    private readonly playhead: Playhead,
    private readonly tickRate: number,
  ) {
    const canvas = this.#surface.element;
    Object.assign(canvas, { tabIndex: 0, role: "slider", ariaLabel: "Seconds before the kill" });
    Object.assign(canvas, { ariaValueMin: -LOOK_BACK_SECONDS, ariaValueMax: 0 });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#seek(this.#tickAt(event.offsetX));
    };
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.#seek(this.#tickAt(event.offsetX));
    };
    canvas.onkeydown = (event) => this.#onKey(event);
    const keys = SERIES.map(({ title, colour }, i) => {
      this.#values[i].style.color = colour;
      return h("span", {}, `${title} `, this.#values[i]);
    });
    this.element = h("figure", {}, h("figcaption", {}, ...keys, this.#sight), canvas);
  }

  /** `readings` must not be empty. */
  update(readings: readonly Reading[]): void {
    const { width, height, density } = this.#surface;
    const { tick } = this.playhead;
    this.#readings = readings;
    if (!this.#inputs.changed(readings, tick, width, height, density)) return;
    this.#describe(tick);
    const context = this.#surface.begin();
    context.clearRect(0, 0, width, height);
    context.font = "10px system-ui, sans-serif";
    context.textBaseline = "middle";
    const sightTop = height - TIME_AXIS_PIXELS - SIGHT_PIXELS;
    const lane = (sightTop - GAP_PIXELS / 2) / SERIES.length;
    this.#drawTimeAxis(height - TIME_AXIS_PIXELS);
    for (const [i, series] of SERIES.entries()) {
      this.#drawSeries(series, i * lane + GAP_PIXELS, (i + 1) * lane);
    }
    this.#drawSight(sightTop);
    if (this.#readingAt(tick)) {
      context.fillStyle = CURSOR_COLOUR;
      context.fillRect(Math.round(this.#xOf(tick)), 0, 1, height - TIME_AXIS_PIXELS + 3);
    }
  }

  get #killTick(): number {
    return this.#readings[0].tick;
  }

  #readingAt(tick: number): Reading | undefined {
    return tick < this.#killTick + 1 ? this.#readings.find((each) => each.tick <= tick) : undefined;
  }

  #describe(tick: number): void {
    const reading = this.#readingAt(tick);
    const texts = SERIES.map(({ valueOf, decimals, unit }) => {
      const value = reading && valueOf(reading);
      return value === undefined ? "–" : `${value.toFixed(decimals)}${unit}`;
    });
    for (const [i, text] of texts.entries()) setText(this.#values[i], text);
    const sight = reading?.sight ? SIGHTS[reading.sight].text : "";
    setText(this.#sight, sight);
    const seconds = clamp((tick - this.#killTick) / this.tickRate, -LOOK_BACK_SECONDS, 0).toFixed(
      2,
    );
    const spoken = [`${seconds} s`, ...SERIES.map(({ title }, i) => `${title} ${texts[i]}`), sight];
    setAttribute(this.#surface.element, "aria-valuenow", seconds);
    setAttribute(this.#surface.element, "aria-valuetext", spoken.filter(Boolean).join(", "));
  }

  #drawTimeAxis(bottom: number): void {
    const { context } = this.#surface;
    for (let seconds = 0; seconds <= LOOK_BACK_SECONDS; seconds++) {
      const x = Math.round(this.#xOf(this.#killTick - seconds * this.tickRate));
      context.fillStyle = GRID_COLOUR;
      context.fillRect(x, GAP_PIXELS, 1, bottom - GAP_PIXELS);
      context.fillStyle = TEXT_COLOUR;
      context.textAlign = seconds === 0 ? "right" : "center";
      const label = seconds === 0 ? "kill" : `−${seconds} s`;
      context.fillText(
        label,
        seconds === 0 ? x + RIGHT_PIXELS : x,
        bottom + TIME_AXIS_PIXELS / 2 + 2,
      );
    }
  }

  /** The scale is a square root's, so that an error of a degree shows beside a half turn. */
  #drawSeries({ valueOf, ceilings, colour }: Series, top: number, bottom: number): void {
    const { context, width } = this.#surface;
    const highest = Math.max(...this.#readings.map((reading) => valueOf(reading) ?? 0));
    const ceiling = ceilings.find((each) => each >= highest) ?? Math.ceil(highest);
    const yOf = (value: number) => bottom - (bottom - top) * Math.sqrt(value / ceiling);
    context.textAlign = "right";
    for (const value of [0, ceiling / 4, ceiling]) {
      const y = Math.round(yOf(value));
      context.fillStyle = GRID_COLOUR;
      context.fillRect(LEFT_PIXELS, y, width - LEFT_PIXELS - RIGHT_PIXELS, 1);
      context.fillStyle = TEXT_COLOUR;
      context.fillText(String(Math.round(value)), LEFT_PIXELS - 5, y);
    }
    context.beginPath();
    let isBroken = true;
    for (const reading of this.#readings) {
      const value = valueOf(reading);
      if (value !== undefined) {
        if (isBroken) context.moveTo(this.#xOf(reading.tick), yOf(value));
        context.lineTo(this.#xOf(reading.tick), yOf(value));
      }
      isBroken = value === undefined;
    }
    context.strokeStyle = colour;
    context.lineWidth = 1.5;
    context.lineJoin = "round";
    context.stroke();
  }

  #drawSight(top: number): void {
    const { context } = this.#surface;
    if (!this.#readings.some(({ sight }) => sight)) return;
    context.fillStyle = TEXT_COLOUR;
    context.textAlign = "right";
    context.fillText("sight", LEFT_PIXELS - 5, top + SIGHT_PIXELS / 2);
    let right = Math.round(this.#xOf(this.#killTick)) + 1;
    for (const { tick, sight } of this.#readings) {
      const left = Math.round(this.#xOf(tick));
      if (sight) {
        context.fillStyle = SIGHTS[sight].colour;
        context.fillRect(left, top, right - left, SIGHT_PIXELS);
      }
      right = left;
    }
  }

  /** While the plot has the focus, these keys move within it, and not within the whole match. */
  #onKey(event: KeyboardEvent): void {
    const { tick } = this.playhead;
    const targets: Partial<Record<string, number>> = {
      ArrowLeft: this.#readings.find((reading) => reading.tick < tick)?.tick ?? -Infinity,
      ArrowRight: this.#readings.findLast((reading) => reading.tick > tick)?.tick ?? Infinity,
      PageDown: tick - this.tickRate,
      PageUp: tick + this.tickRate,
      Home: -Infinity,
      End: Infinity,
    };
    const target = targets[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.#seek(target);
  }

  #seek(tick: number): void {
    const earliest = this.#readings[this.#readings.length - 1].tick;
    this.playhead.pause();
    this.playhead.seek(clamp(Math.round(tick), earliest, this.#killTick));
  }

  get #pixelsPerTick(): number {
    return (this.#surface.width - LEFT_PIXELS - RIGHT_PIXELS) / (LOOK_BACK_SECONDS * this.tickRate);
  }

  #xOf(tick: number): number {
    return this.#surface.width - RIGHT_PIXELS - (this.#killTick - tick) * this.#pixelsPerTick;
  }

  #tickAt(x: number): number {
    return this.#killTick - (this.#surface.width - RIGHT_PIXELS - x) / this.#pixelsPerTick;
  }
}
