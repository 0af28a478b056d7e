import { ChangeDetector, setAttribute, Surface } from "../dom.js";
import type { Point } from "../match/actor_reader.js";
import type { Sample } from "../match/frame_cache.js";
import { clamp } from "../numbers.js";
import type { Scenery } from "../watch/scenery.js";
import type { Picture } from "../watch/stage.js";
import type { WatchSession } from "../watch/watch_session.js";
import { type Area, distanceBetween, extentOf } from "./area.js";
import { paintBackground, paintRuler } from "./background_painter.js";
import { Camera } from "./camera.js";
import { Floors, nearestFloor } from "./floors.js";
import { BEFORE_KILL_SECONDS, closeUp, includingPlayers, wideShot } from "./framing.js";
import { listenForGestures } from "./gestures.js";
import { fadeOtherFloors, type OffFloorPlayer, paintFloorArrow } from "./other_floors.js";
import { PlanLayer } from "./plan_layer.js";
import { EMPTY_SCENE, type Figure, SceneBuilder } from "./scene.js";
import { ScenePainter } from "./scene_painter.js";

/** The level's size is assumed to be this until its area is known. */
const DEFAULT_LEVEL_METRES = 60;
/** A larger level is probably mostly backdrop, so the camera frames the players instead. */
const MAX_FRAMED_METRES = 400;
/** A move of more than the level's size divided by this counts as a respawn. */
const RESPAWN_DIVISOR = 12;

const PICK_PIXELS = 22;
/** An object counts as this much further from a click, so that a player beside it is preferred. */
const OBJECT_PICK_PENALTY_PIXELS = 8;

/** Roles give no size. This covers the corners of a typical hit box, which is 0.75 m square. */
const PLAYER_RADIUS_METRES = 0.55;
const MIN_RADIUS_PIXELS = 7;
const SMALL_CANVAS_PIXELS = 450;
const SMALL_CANVAS_MIN_RADIUS_PIXELS = 5.5;
const SIDE_VIEW_MAX_RADIUS_PIXELS = 14;

/** The canvas that shows the match from above or from the side. It relies on roles alone. */
export class Overview implements Picture {
  readonly #surface = new Surface("overview", { alpha: false });
  readonly element = this.#surface.element;
  readonly #camera = new Camera(this.#surface);
  readonly #painter = new ScenePainter(this.#surface.context, this.#camera);
  readonly #inputs = {
    plan: new ChangeDetector(),
    follow: new ChangeDetector(),
    scene: new ChangeDetector(),
    picture: new ChangeDetector(),
  };
  #plan?: PlanLayer;
  #floorHeight?: number;
  #scene = EMPTY_SCENE;
  #offFloor: readonly OffFloorPlayer[] = [];
  #view?: Area;
  #hasDrawnFrame = false;

  constructor(
    private readonly session: WatchSession,
    private readonly scenery: Scenery,
  ) {
    this.element.setAttribute("role", "img");
    this.element.setAttribute("aria-label", "Overview of the match");
    listenForGestures(this.element, {
      tap: (at) => {
        session.inspected = this.#pick(at)?.actor.id;
      },
      hover: (at) => this.element.classList.toggle("pointing", this.#pick(at) !== undefined),
      drag: (dx, dy) => {
        session.followed = undefined;
        this.#camera.pan(dx, dy);
      },
      zoom: (factor, about) => this.#camera.zoom(factor, session.followed ? undefined : about),
    });
  }

  /** The floor that is shown, counted from 1, if the picture has a level that is seen from above. */
  get floor(): { number: number; count: number } | undefined {
    const floors = this.scenery.level?.floors;
    if (!floors || this.#floorHeight === undefined) return undefined;
    return { number: nearestFloor(floors, this.#floorHeight) + 1, count: floors.length };
  }

  stepFloor(direction: 1 | -1): void {
    const { view } = this.session;
    const { floor } = this;
    if (!floor) return;
    const from = Math.min(view.floor ?? floor.number, floor.count);
    view.floor = clamp(from + direction, 1, floor.count);
  }

  get showsLag(): boolean {
    return this.#scene.lagged;
  }

  zoom(factor: number): void {
    this.#camera.zoom(factor);
  }

  resetCamera(): void {
    this.session.followed = undefined;
    this.#camera.reset();
  }

  update(seconds: number): void {
    const { sample, frameStatus, followed, playhead } = this.session;
    if (this.#surface.width === 0 || this.#surface.height === 0) return;
    this.#choosePlan();
    const followedChanged = this.#inputs.follow.changed(followed);
    if (followedChanged && followed) this.#camera.reset();
    // The trails wait for the first picture, so that they do not delay it.
    const hasHistory =
      sample && this.#hasDrawnFrame ? this.session.frameCache.decodeBehind(sample.tick) : false;
    if (sample) this.#updateScene(sample, hasHistory);
    const pace = playhead.playing ? Math.max(1, playhead.speed) : 1;
    if (this.#view) this.#camera.easeTo(this.#view, seconds * pace);
    this.#plan?.update(this.#surface, this.#camera, this.#floorHeight);
    this.#paint();
    this.#hasDrawnFrame = sample !== undefined;
    const isComplete = hasHistory && this.scenery.isSettled && this.#plan?.isCurrent !== false;
    setAttribute(this.element, "aria-busy", !isComplete || frameStatus === "loading");
  }

  #choosePlan(): void {
    const { level } = this.scenery;
    const { sideView } = this.session.actorReader;
    if (!this.#inputs.plan.changed(level, sideView)) return;
    this.#plan = level && new PlanLayer(level, sideView);
    this.#floorHeight = undefined;
  }

  #updateScene(sample: Sample, hasHistory: boolean): void {
    const { eventIndex, roster, followed, view } = this.session;
    const { guess, usualBottom } = this.scenery;
    const area = this.#levelArea;
    const extent = area ? extentOf(area) : DEFAULT_LEVEL_METRES;
    const moment = [sample.tick, sample.frame, sample.next, hasHistory, eventIndex, roster];
    const ground = [guess, this.#plan, usualBottom, view.floor];
    if (this.#inputs.scene.changed(...moment, ...ground, followed)) {
      this.#scene = new SceneBuilder(this.session, extent / RESPAWN_DIVISOR).sceneAt(sample);
      this.#applyFloors(sample);
    }
    this.#view = this.#chooseView(sample, extent) ?? this.#view;
  }

  #applyFloors(sample: Sample): void {
    const { level, usualBottom } = this.scenery;
    this.#offFloor = [];
    if (!level || this.session.actorReader.sideView) return;
    const floors = new Floors(this.session, level, usualBottom);
    this.#floorHeight = floors.heightToShow(sample) ?? this.#floorHeight ?? level.floors[0];
    const faded = fadeOtherFloors(this.#scene, floors, this.#floorHeight);
    this.#scene = faded.scene;
    this.#offFloor = faded.offFloor;
  }

  get #levelArea(): Area | undefined {
    if (!this.#plan) return this.scenery.guess?.area;
    const { area } = this.#plan;
    return extentOf(area) <= MAX_FRAMED_METRES ? area : undefined;
  }

  #chooseView({ tick }: Sample, extent: number): Area | undefined {
    const { followed, eventIndex, match } = this.session;
    if (!followed) return this.#wideView();
    const lookAheadTicks = BEFORE_KILL_SECONDS * match.header.tickRate;
    const upcomingKills = eventIndex.killsBetween(tick, tick + lookAheadTicks);
    return closeUp(this.#scene, followed, upcomingKills, extent) ?? this.#wideView();
  }

  #wideView(): Area | undefined {
    let level = this.#levelArea;
    if (level && this.session.actorReader.sideView) level = includingPlayers(level, this.#scene);
    return wideShot(this.#scene, level);
  }

  #paint(): void {
    const surface = this.#surface;
    const camera = this.#camera;
    const { followed, inspected } = this.session;
    const { guess } = this.scenery;
    const ground = guess ?? this.#plan?.drawing;
    const view = [surface.width, surface.height, surface.density, camera.centre, camera.scale];
    if (!this.#inputs.picture.changed(...view, this.#scene, ground, followed, inspected)) return;

    const context = surface.begin();
    if (this.#plan) this.#plan.paint(context, surface, camera);
    else paintBackground(context, surface, camera, guess);
    if (camera.scale === 0) return;
    this.#painter.radius = this.#playerRadius();
    this.#painter.sideView = this.session.actorReader.sideView;
    this.#painter.paint(this.#scene, { followed, inspected });
    for (const player of this.#offFloor) {
      paintFloorArrow(context, player, this.#painter.centreOf(player.figure), this.#painter.radius);
    }
    paintRuler(context, surface, camera);
  }

  #playerRadius(): number {
    const isSmall = Math.min(this.#surface.width, this.#surface.height) < SMALL_CANVAS_PIXELS;
    const min = isSmall ? SMALL_CANVAS_MIN_RADIUS_PIXELS : MIN_RADIUS_PIXELS;
    // Seen from above, players grow with the zoom. Otherwise zooming in would make a hit look like
    // a miss.
    const max = this.session.actorReader.sideView ? SIDE_VIEW_MAX_RADIUS_PIXELS : Infinity;
    return clamp(PLAYER_RADIUS_METRES * this.#camera.scale, min, max);
  }

  /** Returns the figure nearest to a point on the screen, if any is within reach. */
  #pick(at: Point): Figure | undefined {
    let nearest: Figure | undefined;
    let nearestDistance = Math.max(PICK_PIXELS, this.#painter.radius);
    for (const figure of [...this.#scene.players, ...this.#scene.objects]) {
      const penalty = figure.actor.player ? 0 : OBJECT_PICK_PENALTY_PIXELS;
      const distance = distanceBetween(at, this.#painter.centreOf(figure)) + penalty;
      if (distance < nearestDistance) {
        nearest = figure;
        nearestDistance = distance;
      }
    }
    return nearest;
  }
}
