import type { EntityId } from "@reel/decoder";

import type { Point } from "../match/actor_reader.js";
import { apart } from "./area.js";
import type { Camera } from "./camera.js";
import { FLOOR } from "./background_painter.js";
import type { Pose } from "./interpolator.js";
import {
  type Figure,
  KILL_SECONDS,
  type KillMark,
  type PlayerFigure,
  type Scene,
} from "./scene.js";

const WHITE = "#f5f2ea";
const GOLD = "#ffc247";
const GREY = "#8089a3";
const SHOT = "#ffffff";
const SHOT_SECONDS = 1.2;
const LONGEST_NAME = 20;
const TURN = 2 * Math.PI;

export interface Emphasis {
  readonly followed?: string;
  readonly inspected?: EntityId;
}

/** Draws what moves. Sizes are in pixels. */
export class ScenePainter {
  /** Of a player. */
  radius = 8;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly camera: Camera,
    private readonly sideOn: boolean,
  ) {}

  /** Seen from the side, a player stands on its position. */
  centreOf({ place, actor }: Pose): Point {
    const { x, y } = this.camera.toScreen(place);
    return { x, y: this.sideOn && actor.player ? y - this.radius - 2 : y };
  }

  paint(scene: Scene, { followed, inspected }: Emphasis): void {
    const { context } = this;
    const victims = new Set(scene.kills.map(({ kill }) => kill.victim));
    const importance = ({ actor: { player }, dead }: PlayerFigure) => {
      if (player === followed) return 3;
      if (dead) return 0;
      return victims.has(player) ? 2 : 1;
    };
    const players = [...scene.players].sort((a, b) => importance(a) - importance(b));
    context.lineCap = context.lineJoin = "round";
    for (const thing of scene.things) this.#thing(thing);
    for (const player of players) {
      if (!player.dead) this.#trail(player, player.colour, Math.min(0.35 * this.radius, 5));
    }
    for (const ghost of scene.ghosts) this.#ghost(ghost);
    for (const kill of scene.kills) this.#death(kill);
    for (const player of players) this.#player(player, player.actor.player === followed);
    for (const kill of scene.kills) this.#shot(kill);
    this.#names(players.reverse(), followed);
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
    if (figure.trail.length === 0) return;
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

  #player(figure: PlayerFigure, leads: boolean): void {
    const { context, radius } = this;
    const { facing, colour, dead, presence, actor } = figure;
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
      const tip = along(at, facing, radius + Math.min(1.2 * radius, 14));
      context.lineTo(tip.x, tip.y);
      context.fillStyle = WHITE;
      context.fill();
    }
    this.#disc(at, radius + 2, leads ? WHITE : FLOOR);
    this.#disc(at, radius, colour);
    if (actor.health === undefined || actor.health >= 100) return;
    // A hurt player drains from the top. Roles give no maximum, and 100 is the usual one.
    const angle = Math.acos(Math.max(actor.health, 0) / 50 - 1);
    context.beginPath();
    context.arc(at.x, at.y, radius - 1.5, -TURN / 4 - angle, -TURN / 4 + angle);
    context.globalAlpha = 0.75 * presence;
    context.fillStyle = FLOOR;
    context.fill();
  }

  #sight(at: Point, facing: number, colour: string): void {
    const { context } = this;
    const reach = Math.min(16 * this.radius, 220);
    const fade = context.createRadialGradient(at.x, at.y, 0, at.x, at.y, reach);
    fade.addColorStop(0, `${colour}55`);
    fade.addColorStop(1, `${colour}00`);
    context.beginPath();
    context.moveTo(at.x, at.y);
    context.arc(at.x, at.y, reach, facing - 0.5, facing + 0.5);
    context.fillStyle = fade;
    context.fill();
    this.#line([at, along(at, facing, reach)], `${colour}66`, 1);
  }

  /** The first in the list has first choice. A name goes above its player, else below, else nowhere. */
  #names(players: readonly PlayerFigure[], followed: string | undefined): void {
    const { context, radius } = this;
    const size = radius < 7 ? 11 : 12;
    context.font = `600 ${size}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.strokeStyle = FLOOR;
    context.lineWidth = 3;
    const taken: { x: number; y: number; half: number }[] = [];
    for (const figure of players) {
      if (figure.dead) continue;
      const name = shortened(figure.name);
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
      context.fillStyle = figure.actor.player === followed ? WHITE : figure.colour;
      context.fillText(name, x, y);
    }
  }

  #ghost(ghost: PlayerFigure): void {
    this.context.globalAlpha = 0.5;
    this.#ring(this.centreOf(ghost), this.radius, ghost.colour, 1);
  }

  /** Along the killer's own aim, as far as the victim is. It meets them only if the aim did. */
  #shot({ killer, victim, seconds }: KillMark): void {
    if (killer?.facing === undefined || !victim || seconds >= SHOT_SECONDS) return;
    const from = this.centreOf(killer);
    const to = along(from, killer.facing, apart(from, this.centreOf(victim)));
    this.context.globalAlpha = 1 - seconds / SHOT_SECONDS;
    this.#line([from, to], SHOT, 2);
  }

  #death({ victim, colour, seconds }: KillMark): void {
    if (!victim) return;
    const { context, radius } = this;
    const at = this.centreOf(victim);
    const flash = 1 - seconds / SHOT_SECONDS;
    if (flash > 0) {
      context.globalAlpha = flash;
      this.#ring(at, radius + 6 + 40 * (1 - flash * flash), colour, 3);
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

  #ring({ x, y }: Point, radius: number, colour: string, width: number): void {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, radius, 0, TURN);
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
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

function along({ x, y }: Point, facing: number, distance: number): Point {
  return { x: x + distance * Math.cos(facing), y: y + distance * Math.sin(facing) };
}

function shortened(name: string): string {
  if (name.length <= LONGEST_NAME) return name;
  return `${Array.from(name.slice(0, 2 * LONGEST_NAME))
    .slice(0, LONGEST_NAME - 1)
    .join("")}…`;
}
