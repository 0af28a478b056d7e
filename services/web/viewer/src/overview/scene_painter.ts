import type { EntityId } from "@reel/decoder";

import type { Point } from "../match/actor_reader.js";
import { distanceBetween } from "./area.js";
import { BACKGROUND_COLOUR } from "./background_painter.js";
import type { Camera } from "./camera.js";
import type { Pose } from "./interpolator.js";
import {
  type AreaMarker,
  type Figure,
  KILL_MARK_SECONDS,
  type KillMark,
  type Marker,
  type PlayerFigure,
  type Scene,
} from "./scene.js";

const WHITE = "#f5f2ea";
const GOLD = "#ffc247";
const GREY = "#8089a3";
const SHOT_COLOUR = "#ffffff";
const SHOT_SECONDS = 1.2;
const AREA_COLOUR = "#c3c9d9";
/** From the centre of an objective's diamond to each corner. */
const DIAMOND_PIXELS = 7;
const MAX_NAME_LENGTH = 20;
const FULL_TURN = 2 * Math.PI;
/** Roles give no maximum for health, and this is the usual one. */
const FULL_HEALTH = 100;
// Half the angle of a player's direction pointer, and of the view cone, in radians.
const POINTER_HALF_ANGLE = 0.8;
const VIEW_CONE_HALF_ANGLE = 0.5;

/** The space that a name takes on the screen. `x` is its centre, and `y` is its baseline. */
interface NameBox extends Point {
  readonly halfWidth: number;
}

export interface Emphasis {
  readonly followed?: string;
  readonly inspected?: EntityId;
}

/** Draws players, objects, areas, objectives and kills. Sizes are in CSS pixels. */
export class ScenePainter {
  /** The radius of a player's disc. */
  radius = 8;
  sideView = false;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly camera: Camera,
  ) {}

  /**
   * Returns a figure's centre on the screen. In a side view, a player stands on top of its
   * position.
   */
  centreOf({ position, actor }: Pose): Point {
    const { x, y } = this.camera.toScreen(position);
    return { x, y: this.sideView && actor.player ? y - this.radius - 2 : y };
  }

  paint(scene: Scene, { followed, inspected }: Emphasis): void {
    const { context } = this;
    const victims = new Set(scene.kills.map(({ kill }) => kill.victim));
    const importance = ({ actor: { player }, dead, opacity }: PlayerFigure) => {
      if (player === followed) return 3;
      if (dead || opacity < 1) return 0;
      return victims.has(player) ? 2 : 1;
    };
    // More important players are drawn later, on top, and get the first choice of room for a name.
    const players = [...scene.players].sort((a, b) => importance(a) - importance(b));
    context.lineCap = "round";
    context.lineJoin = "round";
    for (const area of scene.areas) this.#drawArea(area);
    for (const object of scene.objects) this.#drawObject(object);
    for (const player of players) {
      const width = Math.min(0.35 * this.radius, 5);
      if (!player.dead) this.#drawTrail(player, player.colour, width, player.opacity);
    }
    for (const ghost of scene.ghosts) this.#drawGhost(ghost);
    for (const kill of scene.kills) this.#drawDeath(kill);
    for (const player of players) this.#drawPlayer(player, player.actor.player === followed);
    for (const kill of scene.kills) this.#drawShot(kill);
    for (const objective of scene.objectives) this.#drawObjective(objective);
    players.reverse();
    this.#drawNames(players, followed);
    const chosen = [...players, ...scene.objects].find(({ actor }) => actor.id === inspected);
    if (chosen) {
      const halfSide = chosen.actor.player ? this.radius + 7 : 9;
      this.#drawBrackets(this.centreOf(chosen), halfSide);
    }
    context.globalAlpha = 1;
  }

  #drawArea({ position, radiusMetres, label, colour = AREA_COLOUR, opacity }: AreaMarker): void {
    const { context, camera } = this;
    const at = camera.toScreen(position);
    const radius = radiusMetres * camera.scale;
    context.globalAlpha = 0.22 * opacity;
    this.#drawDisc(at, radius, colour);
    context.globalAlpha = 0.55 * opacity;
    this.#drawRing(at, radius, colour, 1);
    // The label is at the rim, since an objective or a player is often in the middle.
    this.#setFont("center");
    this.#drawText(truncateName(label), { x: at.x, y: at.y - radius - 4 }, colour, 0.8 * opacity);
  }

  /** Draws a diamond with its label beside it. One that is carried is to the left of its player. */
  #drawObjective(objective: Marker): void {
    const { context } = this;
    const { actor, label, colour = GOLD, opacity } = objective;
    const centre = this.centreOf(objective);
    const x = centre.x - (actor.player ? this.radius + DIAMOND_PIXELS + 3 : 0);
    const { y } = centre;
    context.beginPath();
    for (let corner = 0; corner < 4; corner++) {
      const point = pointAlong({ x, y }, (corner * FULL_TURN) / 4, DIAMOND_PIXELS);
      context.lineTo(point.x, point.y);
    }
    context.closePath();
    context.globalAlpha = opacity;
    context.fillStyle = colour;
    context.fill();
    context.strokeStyle = WHITE;
    context.lineWidth = 1.5;
    context.stroke();
    const side = actor.player ? -1 : 1;
    const labelAt = { x: x + side * (DIAMOND_PIXELS + 4), y: y + 4 };
    this.#setFont(side < 0 ? "right" : "left");
    this.#drawText(truncateName(label), labelAt, colour, opacity);
  }

  #drawObject(object: Figure): void {
    const moving = object.trail.length > 0;
    this.#drawTrail(object, GOLD, 2);
    this.context.globalAlpha = moving ? 1 : 0.55;
    this.#drawDisc(this.centreOf(object), moving ? 3 : 1.8, moving ? GOLD : GREY);
  }

  #drawTrail(figure: Figure, colour: string, width: number, opacity = 1): void {
    if (figure.trail.length === 0) return;
    const { actor } = figure;
    const points = [figure.position, ...figure.trail].map((position) =>
      this.centreOf({ position, actor }),
    );
    const { context } = this;
    context.globalAlpha = 0.2 * opacity;
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.beginPath();
    context.moveTo(points[0].x, points[0].y);
    // The path is stroked again after each third, so that the trail fades towards its tail.
    const third = Math.ceil(figure.trail.length / 3);
    for (let i = 1; i < points.length; i++) {
      const { x, y } = points[i];
      const next = points.at(i + 1) ?? points[i];
      context.quadraticCurveTo(x, y, (x + next.x) / 2, (y + next.y) / 2);
      if (i % third === 0 || i === points.length - 1) context.stroke();
    }
  }

  #drawPlayer(figure: PlayerFigure, isFollowed: boolean): void {
    const { context, radius } = this;
    const { facing, colour, dead, opacity, actor } = figure;
    const at = this.centreOf(figure);
    if (dead) {
      context.globalAlpha = 0.35 * opacity;
      this.#drawDisc(at, 0.7 * radius, colour);
      return;
    }
    context.globalAlpha = opacity;
    if (facing !== undefined) {
      if (isFollowed) this.#drawViewCone(at, facing, colour);
      this.#drawPointer(at, facing);
    }
    this.#drawDisc(at, radius + 2, isFollowed ? WHITE : BACKGROUND_COLOUR);
    this.#drawDisc(at, radius, colour);
    if (actor.health !== undefined && actor.health < FULL_HEALTH) {
      this.#drawLostHealth(at, actor.health, opacity);
    }
  }

  #drawPointer(at: Point, facing: number): void {
    const { context, radius } = this;
    const tip = pointAlong(at, facing, radius + Math.min(1.2 * radius, 14));
    context.beginPath();
    context.arc(at.x, at.y, radius, facing - POINTER_HALF_ANGLE, facing + POINTER_HALF_ANGLE);
    context.lineTo(tip.x, tip.y);
    context.fillStyle = WHITE;
    context.fill();
  }

  /** Darkens a player's disc from the top down, in proportion to the health that they have lost. */
  #drawLostHealth(at: Point, health: number, opacity: number): void {
    const { context, radius } = this;
    const up = -FULL_TURN / 4;
    const angle = Math.acos(Math.max(health, 0) / (FULL_HEALTH / 2) - 1);
    context.beginPath();
    context.arc(at.x, at.y, radius - 1.5, up - angle, up + angle);
    context.globalAlpha = 0.75 * opacity;
    context.fillStyle = BACKGROUND_COLOUR;
    context.fill();
  }

  #drawViewCone(at: Point, facing: number, colour: string): void {
    const { context } = this;
    const reach = Math.min(16 * this.radius, 220);
    const fade = context.createRadialGradient(at.x, at.y, 0, at.x, at.y, reach);
    fade.addColorStop(0, `${colour}55`);
    fade.addColorStop(1, `${colour}00`);
    context.beginPath();
    context.moveTo(at.x, at.y);
    context.arc(at.x, at.y, reach, facing - VIEW_CONE_HALF_ANGLE, facing + VIEW_CONE_HALF_ANGLE);
    context.fillStyle = fade;
    context.fill();
    this.#drawLine([at, pointAlong(at, facing, reach)], `${colour}66`, 1);
  }

  /**
   * Puts each name above its player, or below if that space is taken, or else leaves it out.
   * Earlier players choose first.
   */
  #drawNames(players: readonly PlayerFigure[], followed: string | undefined): void {
    const { context, radius } = this;
    const size = this.#fontSize;
    this.#setFont("center");
    const taken: NameBox[] = [];
    for (const figure of players) {
      if (figure.dead) continue;
      const name = truncateName(figure.name);
      const { x, y: centre } = this.centreOf(figure);
      const halfWidth = context.measureText(name).width / 2 + 2;
      const isFree = (y: number) =>
        taken.every(
          (box) => Math.abs(box.y - y) > size || Math.abs(box.x - x) > box.halfWidth + halfWidth,
        );
      const above = centre - radius - 10;
      const below = centre + radius + size + 7;
      const y = [above, below].find(isFree);
      if (y === undefined) continue;
      taken.push({ x, y, halfWidth });
      const colour = figure.actor.player === followed ? WHITE : figure.colour;
      this.#drawText(name, { x, y }, colour, figure.opacity);
    }
  }

  get #fontSize(): number {
    return this.radius < 7 ? 11 : 12;
  }

  #setFont(align: CanvasTextAlign): void {
    this.context.font = `600 ${this.#fontSize}px system-ui, sans-serif`;
    this.context.textAlign = align;
  }

  /** The text has a dark outline, so that it can be read over anything. */
  #drawText(text: string, { x, y }: Point, colour: string, opacity: number): void {
    const { context } = this;
    context.globalAlpha = 0.7 * opacity;
    context.strokeStyle = BACKGROUND_COLOUR;
    context.lineWidth = 3;
    context.strokeText(text, x, y);
    context.globalAlpha = opacity;
    context.fillStyle = colour;
    context.fillText(text, x, y);
  }

  #drawGhost(ghost: PlayerFigure): void {
    this.context.globalAlpha = 0.5 * ghost.opacity;
    this.#drawRing(this.centreOf(ghost), this.radius, ghost.colour, 1);
  }

  /** Draws a line along the killer's aim, as far as the victim is. It hits only if the aim did. */
  #drawShot({ killer, victim, seconds }: KillMark): void {
    if (killer?.facing === undefined || !victim || seconds >= SHOT_SECONDS) return;
    const from = this.centreOf(killer);
    const to = pointAlong(from, killer.facing, distanceBetween(from, this.centreOf(victim)));
    this.context.globalAlpha = 1 - seconds / SHOT_SECONDS;
    this.#drawLine([from, to], SHOT_COLOUR, 2);
  }

  #drawDeath({ victim, colour, seconds }: KillMark): void {
    if (!victim) return;
    const { context, radius } = this;
    const at = this.centreOf(victim);
    const flash = 1 - seconds / SHOT_SECONDS;
    if (flash > 0) {
      context.globalAlpha = flash;
      this.#drawRing(at, radius + 6 + 40 * (1 - flash * flash), colour, 3);
    }
    context.globalAlpha = Math.min(1, KILL_MARK_SECONDS - seconds);
    const arm = 0.7 * radius;
    for (const slant of [-arm, arm]) {
      const from = { x: at.x - arm, y: at.y - slant };
      this.#drawLine([from, { x: at.x + arm, y: at.y + slant }], colour, 3);
    }
  }

  #drawBrackets({ x, y }: Point, half: number): void {
    this.context.globalAlpha = 1;
    for (const dx of [-half, half]) {
      for (const dy of [-half, half]) {
        const corner = { x: x + dx, y: y + dy };
        this.#drawLine(
          [{ ...corner, x: x + dx / 2 }, corner, { ...corner, y: y + dy / 2 }],
          GOLD,
          1.5,
        );
      }
    }
  }

  #drawDisc({ x, y }: Point, radius: number, colour: string): void {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, radius, 0, FULL_TURN);
    context.fillStyle = colour;
    context.fill();
  }

  #drawRing({ x, y }: Point, radius: number, colour: string, width: number): void {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, radius, 0, FULL_TURN);
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
  }

  #drawLine(points: readonly Point[], colour: string, width: number): void {
    const { context } = this;
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
  }
}

function pointAlong({ x, y }: Point, facing: number, distance: number): Point {
  return { x: x + distance * Math.cos(facing), y: y + distance * Math.sin(facing) };
}

function truncateName(name: string): string {
  if (name.length <= MAX_NAME_LENGTH) return name;
  // Cut between code points, each of which may take two UTF-16 units.
  const codePoints = Array.from(name.slice(0, 2 * MAX_NAME_LENGTH));
  return `${codePoints.slice(0, MAX_NAME_LENGTH - 1).join("")}…`;
}
