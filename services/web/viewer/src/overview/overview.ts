import { Changes, setAttribute, Surface } from "../dom.js";
import type { Point } from "../match/actor_reader.js";
import type { Sample } from "../match/frame_cache.js";
import { clamp } from "../numbers.js";
import type { Viewing } from "../watch/watch_session.js";
import { apart, type Area, extentOf } from "./area.js";
import { Camera } from "./camera.js";
import { closeUp, FORESIGHT_SECONDS, wideShot, withStrays } from "./framing.js";
import { listenForGestures } from "./gestures.js";
import { paintGround, paintRuler } from "./background_painter.js";
import { EMPTY_SCENE, type Figure, SceneBuilder } from "./scene.js";
import { ScenePainter } from "./scene_painter.js";
import { Survey } from "./heat_map_loader.js";

const USUAL_EXTENT = 60;
const PICK_PIXELS = 22;
/** Roles give no size. This takes in the corners of a usual hit box, which is 0.75 m square. */
const PLAYER_RADIUS_METRES = 0.55;

/** The match from above, or from the side, drawn from its roles alone. */
export class Overview {
  readonly #surface = new Surface("overview", { alpha: false });
  readonly element = this.#surface.element;
  readonly #camera = new Camera(this.#surface);
  readonly #painter: ScenePainter;
  readonly #changes = {
    map: new Changes(),
    follow: new Changes(),
    scene: new Changes(),
    picture: new Changes(),
  };
  #survey?: Survey;
  #scene = EMPTY_SCENE;
  #shot?: Area;
  #hasShown = false;

  constructor(
    private readonly viewing: Viewing,
    signal: AbortSignal,
  ) {
    this.#painter = new ScenePainter(this.#surface.context, this.#camera, viewing.cast.sideOn);
    this.element.setAttribute("role", "img");
    this.element.setAttribute("aria-label", "Overview of the match");
    signal.addEventListener("abort", () => this.#survey?.close());
    listenForGestures(this.element, {
      tap: (at) => (viewing.inspected = this.#pick(at)?.actor.id),
      hover: (at) => this.element.classList.toggle("pointing", this.#pick(at) !== undefined),
      drag: (dx, dy) => {
        viewing.followed = undefined;
        this.#camera.pan(dx, dy);
      },
      zoom: (factor, about) => this.#camera.zoom(factor, viewing.followed ? undefined : about),
    });
  }

  /** Whether the picture has a guess at the level. */
  get showsLevel(): boolean {
    return this.#survey?.ground !== undefined;
  }

  /** Whether it has the others where the followed player saw them. */
  get showsLag(): boolean {
    return this.#scene.lagged;
  }

  zoom(factor: number): void {
    this.#camera.zoom(factor);
  }

  showAll(): void {
    this.viewing.followed = undefined;
    this.#camera.release();
  }

  update(seconds: number): void {
    const { sample, story, roster, followed, playhead, timeline } = this.viewing;
    if (this.#surface.width === 0 || this.#surface.height === 0) return;
    // The ground and the trails wait for the first picture, so as not to hold it up.
    if (this.#hasShown) this.#keepSurveying();
    if (this.#changes.follow.in(followed) && followed) this.#camera.release();
    if (sample) {
      const ground = this.#survey?.ground;
      const extent = ground ? extentOf(ground.area) : USUAL_EXTENT;
      const recalled = this.#hasShown && timeline.recall(sample.tick);
      const { tick, frame, next } = sample;
      if (this.#changes.scene.in(tick, frame, next, story, roster, followed, ground, recalled)) {
        this.#scene = new SceneBuilder(this.viewing, extent / 12).sceneAt(sample);
      }
      setAttribute(this.element, "aria-busy", !recalled || !this.#isSurveyed);
      this.#shot = this.#frame(sample, extent) ?? this.#shot;
    }
    const pace = playhead.playing ? Math.max(1, playhead.speed) : 1;
    if (this.#shot) this.#camera.aim(this.#shot, seconds * pace);
    this.#paint();
    if (sample && !this.#hasShown) performance.mark("first-picture");
    this.#hasShown ||= sample !== undefined;
  }

  #keepSurveying(): void {
    const { match, cast, story, playhead } = this.viewing;
    // Until the events have loaded, nothing says which windows are of another map.
    if (!cast.hasPositions || !match.facts.indexed) return;
    const map = story.mapAt(playhead.tick, match.header.map);
    if (this.#changes.map.in(map.from)) {
      this.#survey?.close();
      this.#survey = new Survey(match);
    }
    this.#survey?.proceed(map, playhead.tick);
  }

  get #isSurveyed(): boolean {
    return this.#survey?.idle ?? !this.viewing.cast.hasPositions;
  }

  #frame({ tick }: Sample, extent: number): Area | undefined {
    const { followed, story, match, cast } = this.viewing;
    const level = this.#survey?.ground?.area;
    const wide = () =>
      wideShot(this.#scene, level && cast.sideOn ? withStrays(level, this.#scene) : level);
    if (!followed) return wide();
    const coming = story.killsBetween(tick, tick + FORESIGHT_SECONDS * match.header.tickRate);
    return closeUp(this.#scene, followed, coming, extent) ?? wide();
  }

  #paint(): void {
    const surface = this.#surface;
    const camera = this.#camera;
    const { followed, inspected, cast } = this.viewing;
    const ground = this.#survey?.ground;
    const view = [surface.width, surface.height, surface.density, camera.centre, camera.scale];
    if (!this.#changes.picture.in(...view, this.#scene, ground, followed, inspected)) return;

    const context = surface.begin();
    paintGround(context, surface, camera, ground);
    if (camera.scale === 0) return;
    const smallest = Math.min(surface.width, surface.height) < 450 ? 5.5 : 7;
    // From above, players grow with the zoom, or else zooming in would turn a hit into a miss.
    const largest = cast.sideOn ? 14 : Infinity;
    this.#painter.radius = clamp(PLAYER_RADIUS_METRES * camera.scale, smallest, largest);
    this.#painter.paint(this.#scene, { followed, inspected });
    paintRuler(context, surface, camera);
  }

  /** The figure nearest to a point of the screen. A player is preferred to a thing. */
  #pick(at: Point): Figure | undefined {
    let nearest: Figure | undefined;
    let least = Math.max(PICK_PIXELS, this.#painter.radius);
    for (const figure of [...this.#scene.players, ...this.#scene.things]) {
      const distance = apart(at, this.#painter.centreOf(figure)) + (figure.actor.player ? 0 : 8);
      if (distance < least) [nearest, least] = [figure, distance];
    }
    return nearest;
  }
}
