import type { EntityId } from "@reel/decoder";

import type { Point } from "../match/cast.js";
import type { Roster } from "../match/roster.js";
import type { Camera } from "./camera.js";
import { BACKDROP } from "./ground_painter.js";
import { type Figure, type Kill, KILL_SECONDS, type Scene } from "./scene.js";

const WHITE = "#f5f2ea";
const GOLD = "#ffc247";
const GREY = "#8089a3";
const SHOT_SECONDS = 1.2;
const LONGEST_NAME = 20;
const TURN = 2 * Math.PI;

export interface Emphasis {
  readonly followed?: string;
  readonly inspected?: EntityId;
}

/** Draws what moves. Sizes are in pixels, so that a figure is legible at any zoom. */
export class ScenePainter {
  /** Of a player. */
  radius = 8;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly camera: Camera,
    private readonly sideOn: boolean,
  ) {}

  /** Seen from the side, a player stands on its position. */
  centreOf({ place, actor }: Pick<Figure, "place" | "actor">): Point {
    const { x, y } = this.camera.toScreen(place);
    return { x, y: this.sideOn && actor.player ? y - this.radius - 2 : y };
  }

  paint(scene: Scene, roster: Roster, { followed, inspected }: Emphasis): void {
    const { context } = this;
    const colourOf = ({ actor }: Pick<Figure, "actor">) =>
      roster.colourOf(actor.player, actor.team);
    const leads = ({ actor }: Figure) => actor.player === followed;
    const players = [...scene.players].sort(
      (a, b) => Number(leads(a)) - Number(leads(b)) || Number(b.dead) - Number(a.dead),
    );
    context.lineCap = context.lineJoin = "round";
    for (const thing of scene.things) this.#thing(thing);
    for (const player of players) this.#trail(player, colourOf(player), 0.35 * this.radius);
    for (const kill of scene.kills) this.#kill(kill, roster);
    for (const player of players) this.#player(player, colourOf(player), leads(player));
    this.#names(players.reverse(), colourOf, leads);
    const chosen = [...players, ...scene.things].find(({ actor }) => actor.id === inspected);
    if (chosen) this.#brackets(this.centreOf(chosen), chosen.actor.player ? this.radius + 7 : 9);
    context.globalAlpha = 1;
  }

  #thing(thing: Figure): void {
    const moving = thing.trail.length > 0;
    this.#trail(thing, GOLD, 2);
    this.context.globalAlpha = moving ? 1 : 0.55;
    this.#disc(this.centreOf(thing), moving ? 3 : 1.8, moving ? GOLD : GREY);
  }

  #trail(figure: Figure, colour: string, width: number): void {
    if (figure.trail.length === 0 || figure.dead) return;
    const { actor } = figure;
    const points = [figure.place, ...figure.trail].map((place) => this.centreOf({ place, actor }));
    // It is stroked as it grows, so that it fades toward its tail.
    const { context } = this;
    Object.assign(context, { globalAlpha: 0.2, strokeStyle: colour, lineWidth: width });
    context.beginPath();
    context.moveTo(points[0].x, points[0].y);
    const third = Math.ceil(figure.trail.length / 3);
    for (let i = 1; i < points.length; i++) {
      const [{ x, y }, next = points[i]] = points.slice(i, i + 2);
      context.quadraticCurveTo(x, y, (x + next.x) / 2, (y + next.y) / 2);
      if (i % third === 0 || i === points.length - 1) context.stroke();
    }
  }

  #player(figure: Figure, colour: string, leads: boolean): void {
    const { context, radius } = this;
    const { facing, dead, presence, actor } = figure;
    const at = this.centreOf(figure);
    if (dead) {
      context.globalAlpha = 0.35;
      this.#disc(at, 0.7 * radius, colour);
      return;
    }
    context.globalAlpha = presence;
    if (facing !== undefined) {
      if (leads) this.#sight(at, facing, colour);
      context.beginPath();
      context.arc(at.x, at.y, radius, facing - 0.8, facing + 0.8);
      const tip = 2.2 * radius;
      context.lineTo(at.x + tip * Math.cos(facing), at.y + tip * Math.sin(facing));
      context.fillStyle = WHITE;
      context.fill();
    }
    this.#disc(at, radius + 2, leads ? WHITE : BACKDROP);
    this.#disc(at, radius, colour);
    if (actor.health === undefined || actor.health >= 100) return;
    // A hurt player drains from the top. Roles give no maximum, and 100 is the usual one.
    const angle = Math.acos(Math.max(actor.health, 0) / 50 - 1);
    context.beginPath();
    context.arc(at.x, at.y, radius - 1.5, -TURN / 4 - angle, -TURN / 4 + angle);
    context.globalAlpha = 0.75 * presence;
    context.fillStyle = BACKDROP;
    context.fill();
  }

  #sight(at: Point, facing: number, colour: string): void {
    const { context } = this;
    const reach = 16 * this.radius;
    const fade = context.createRadialGradient(at.x, at.y, 0, at.x, at.y, reach);
    fade.addColorStop(0, `${colour}55`);
    fade.addColorStop(1, `${colour}00`);
    context.beginPath();
    context.moveTo(at.x, at.y);
    context.arc(at.x, at.y, reach, facing - 0.5, facing + 0.5);
    context.fillStyle = fade;
    context.fill();
  }

  /** The first in the list has first choice. A name goes above its player, else below, else nowhere. */
  #names(
    players: readonly Figure[],
    colourOf: (figure: Figure) => string,
    leads: (figure: Figure) => boolean,
  ): void {
    const { context, radius } = this;
    const size = radius < 7 ? 11 : 12;
    context.font = `600 ${size}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.strokeStyle = BACKDROP;
    context.lineWidth = 3;
    const taken: { x: number; y: number; half: number }[] = [];
    for (const figure of players) {
      if (figure.dead) continue;
      const name = shortened(figure.actor.name);
      const { x, y: centre } = this.centreOf(figure);
      const half = context.measureText(name).width / 2 + 2;
      const y = [centre - radius - 10, centre + radius + size + 7].find((y) =>
        taken.every(
          (other) => Math.abs(other.y - y) > size || Math.abs(other.x - x) > other.half + half,
        ),
      );
      if (y === undefined) continue;
      taken.push({ x, y, half });
      context.globalAlpha = 0.7 * figure.presence;
      context.strokeText(name, x, y);
      context.globalAlpha = figure.presence;
      context.fillStyle = leads(figure) ? WHITE : colourOf(figure);
      context.fillText(name, x, y);
    }
  }

  #kill({ killer, victim, seconds }: Kill, roster: Roster): void {
    if (!victim?.place) return;
    const { context, radius } = this;
    const at = this.centreOf({ place: victim.place, actor: victim });
    const colour = roster.colourOf(victim.player, victim.team);
    const flash = 1 - seconds / SHOT_SECONDS;
    if (flash > 0) {
      context.globalAlpha = flash;
      if (killer?.place)
        this.#line([this.centreOf({ place: killer.place, actor: killer }), at], WHITE, 2);
      context.beginPath();
      context.arc(at.x, at.y, radius * (1.4 + 4 * (1 - flash * flash)), 0, TURN);
      context.strokeStyle = colour;
      context.lineWidth = 3;
      context.stroke();
    }
    context.globalAlpha = Math.min(1, KILL_SECONDS - seconds);
    const arm = 0.7 * radius;
    for (const slant of [-arm, arm]) {
      const from = { x: at.x - arm, y: at.y - slant };
      this.#line([from, { x: at.x + arm, y: at.y + slant }], colour, 3);
    }
  }

  #brackets({ x, y }: Point, half: number): void {
    this.context.globalAlpha = 1;
    for (const dx of [-half, half]) {
      for (const dy of [-half, half]) {
        const corner = { x: x + dx, y: y + dy };
        this.#line([{ ...corner, x: x + dx / 2 }, corner, { ...corner, y: y + dy / 2 }], GOLD, 1.5);
      }
    }
  }

  #disc({ x, y }: Point, radius: number, colour: string): void {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, radius, 0, TURN);
    context.fillStyle = colour;
    context.fill();
  }

  #line(points: readonly Point[], colour: string, width: number): void {
    const { context } = this;
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
  }
}

function shortened(name: string): string {
  if (name.length <= LONGEST_NAME) return name;
  return `${Array.from(name.slice(0, 2 * LONGEST_NAME))
    .slice(0, LONGEST_NAME - 1)
    .join("")}…`;
}
