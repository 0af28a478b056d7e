// Reads what the overview has drawn by recording its canvas calls. Pixels could not identify a
// player.

import assert from "node:assert/strict";

import type { Page } from "playwright-core";

/** In CSS pixels of the canvas. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Circle extends Point {
  readonly radius: number;
  readonly colour: string;
}

interface Call {
  readonly method: string;
  readonly args: readonly (number | string)[];
  readonly colour: string;
  readonly opacity: number;
}

declare global {
  /** The calls on the overview's canvas since its last repaint began. */
  var canvasCalls: Call[] | undefined;
}

const SHOT = "#ffffff";

/** Runs in the page, before the viewer does. */
export function recordCanvasCalls(): void {
  const prototype = CanvasRenderingContext2D.prototype;
  const methods = ["setTransform", "beginPath", "lineTo", "arc", "fill", "stroke", "fillText"];
  for (const method of methods) {
    const spy = new Proxy(Reflect.get(prototype, method) as () => void, {
      apply(original, context: CanvasRenderingContext2D, args: Call["args"]) {
        Reflect.apply(original, context, args);
        if (context.canvas.className !== "overview") return;
        if (method === "setTransform") globalThis.canvasCalls = [];
        const style = method === "stroke" ? context.strokeStyle : context.fillStyle;
        globalThis.canvasCalls?.push({
          method,
          args,
          colour: typeof style === "string" ? style : "",
          opacity: context.globalAlpha,
        });
      },
    });
    Reflect.set(prototype, method, spy);
  }
}

export async function readPicture(page: Page): Promise<Picture> {
  return new Picture(await page.evaluate(() => globalThis.canvasCalls ?? []));
}

export class Picture {
  readonly labels: (Point & { text: string; opacity: number })[] = [];
  readonly discs: Circle[] = [];
  readonly rings: Circle[] = [];
  /** Which way each arrow points that marks a player on another floor. */
  readonly arrows: ("up" | "down")[] = [];
  /** The lines of kills, the latest last. */
  readonly shots: [Point, Point][] = [];

  constructor(calls: readonly Call[]) {
    let path: Call[] = [];
    for (const call of calls) {
      const { method, args, colour, opacity } = call;
      if (method === "beginPath") path = [];
      if (method === "arc" || method === "lineTo") path.push(call);
      if (method === "fillText") {
        this.labels.push({ text: String(args[0]), opacity, ...pointOf(args.slice(1)) });
      }
      if (method === "fill") this.discs.push(...circlesIn(path, colour));
      if (
        method === "fill" &&
        path.length === 3 &&
        path.every((step) => step.method === "lineTo")
      ) {
        const [tip, base] = path.map((step) => pointOf(step.args));
        this.arrows.push(tip.y < base.y ? "up" : "down");
      }
      if (method === "stroke") this.rings.push(...circlesIn(path, colour));
      if (method === "stroke" && colour === SHOT) {
        this.shots.push([pointOf(path[0].args), pointOf(path[1].args)]);
      }
    }
  }

  /** Returns the topmost disc that has this name written above or below it. */
  player(name: string): Circle {
    const label = this.labels.find(({ text }) => text === name);
    assert.ok(label, `${name} is not among ${this.labels.map(({ text }) => text).join(", ")}`);
    const disc = this.discs.findLast(
      ({ x, y, radius }) => x === label.x && Math.abs(y - label.y) < radius + 20,
    );
    assert.ok(disc, `${name} has no disc`);
    return disc;
  }

  /** The outlines that are the same size and colour as a player. */
  ghostsLike({ radius, colour }: Circle): Circle[] {
    return this.rings.filter((ring) => ring.radius === radius && ring.colour === colour);
  }
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Whether any part of a line is inside a circle. */
export function intersects([from, to]: [Point, Point], circle: Circle): boolean {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const along = ((circle.x - from.x) * dx + (circle.y - from.y) * dy) / (dx * dx + dy * dy);
  const share = Math.max(0, Math.min(1, along));
  return distance({ x: from.x + share * dx, y: from.y + share * dy }, circle) <= circle.radius;
}

function pointOf([x, y]: Call["args"]): Point {
  return { x: Number(x), y: Number(y) };
}

function circlesIn(path: readonly Call[], colour: string): Circle[] {
  return path
    .filter(({ method, args }) => method === "arc" && args[3] === 0 && args[4] === 2 * Math.PI)
    .map(({ args }) => ({ ...pointOf(args), radius: Number(args[2]), colour }));
}
