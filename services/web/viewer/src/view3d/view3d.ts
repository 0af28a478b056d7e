import { ChangeDetector, h, setAttribute, setShown } from "../dom.js";
import { Obstacles } from "../level/obstacles.js";
import type { Sample } from "../match/frame_cache.js";
import type { Size } from "../overview/camera.js";
import { listenForGestures } from "../overview/gestures.js";
import type { Vector } from "../space/vector.js";
import type { Scenery } from "../watch/scenery.js";
import type { Picture } from "../watch/stage.js";
import type { StatusLine } from "../watch/status_line.js";
import type { WatchSession } from "../watch/watch_session.js";
import { CameraRig } from "./camera_rig.js";
import { HeldKeys } from "./held_keys.js";
import { NameTags } from "./name_tags.js";
import { Renderer } from "./renderer.js";
import { EMPTY_SCENE, sceneAt } from "./scene3d.js";

/** The match in three dimensions: in first person, from behind a player, or from a free camera. */
export class View3d implements Picture {
  readonly element: HTMLElement;

  readonly #renderer = new Renderer();
  readonly #tags = new NameTags();
  readonly #crosshair = h("div", { className: "crosshair" });
  readonly #rig: CameraRig;
  readonly #keys: HeldKeys;
  readonly #inputs = {
    size: new ChangeDetector(),
    terrain: new ChangeDetector(),
    scene: new ChangeDetector(),
    picture: new ChangeDetector(),
  };
  #size: Size = { width: 0, height: 0 };
  #scene = EMPTY_SCENE;
  #isContextLost = false;
  #restorations = 0;

  /** Throws if the browser has no WebGL. */
  constructor(
    private readonly session: WatchSession,
    private readonly scenery: Scenery,
    status: StatusLine,
    signal: AbortSignal,
  ) {
    const { canvas } = this.#renderer;
    this.element = h("div", { className: "view3d" }, canvas, this.#tags.element, this.#crosshair);
    this.#rig = new CameraRig(session.view);
    this.#keys = new HeldKeys(() => ["follow", "free"].includes(session.view.mode), signal);
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
    }).observe(this.element);
    listenForGestures(canvas, {
      drag: (dx, dy) => {
        // At this rate, the point that is dragged stays under the pointer.
        const radiansPerPixel = session.view.fov / this.#size.height;
        const sign = session.view.mode === "free" ? 1 : -1;
        this.#rig.turn({ yaw: sign * dx * radiansPerPixel, pitch: sign * dy * radiansPerPixel });
      },
      zoom: (factor) => this.zoom(factor),
    });
    this.#watchContext(status, signal);
    signal.addEventListener("abort", () => this.#renderer.close());
  }

  get canDraw(): boolean {
    return !this.#isContextLost;
  }

  get showsLag(): boolean {
    return this.#scene.lagged;
  }

  zoom(factor: number): void {
    this.#rig.zoom(factor);
  }

  resetCamera(): void {
    this.#rig.reset();
  }

  update(seconds: number): void {
    const { sample, frameCache, frameStatus, view } = this.session;
    const { level, status, isSettled } = this.scenery;
    if (!sample || this.#size.width === 0 || this.#size.height === 0) return;
    const hasHistory = frameCache.decodeBehind(sample.tick);
    const obstacles = level && Obstacles.of(level);
    const isLoadingWalls = status === "loading" || obstacles === "loading";
    const walls = obstacles instanceof Obstacles ? obstacles : undefined;

    this.#updateScene(sample, hasHistory);
    // The free camera is placed only once, so it waits to know where the walls are.
    if (view.mode !== "free" || view.freeCamera || !isLoadingWalls) {
      this.#keys.steer(this.#rig, seconds);
      this.#rig.update(this.#scene, walls);
    }
    this.#draw(walls, status === "loading" || (level !== undefined && !walls));
    const isComplete = hasHistory && isSettled && !isLoadingWalls && frameStatus !== "loading";
    setAttribute(this.element, "aria-busy", !isComplete);
  }

  #updateScene(sample: Sample, hasHistory: boolean): void {
    const { eventIndex, roster, followed } = this.session;
    const { usualBottom } = this.scenery;
    const moment = [sample.tick, sample.frame, sample.next, hasHistory, eventIndex, roster];
    if (this.#inputs.scene.changed(...moment, followed, usualBottom)) {
      this.#scene = sceneAt(sample, this.session, usualBottom);
    }
  }

  #draw(walls: Obstacles | undefined, areWallsUnknown: boolean): void {
    const renderer = this.#renderer;
    const scene = this.#scene;
    const { mode, seeThrough, fov } = this.session.view;
    const { level, guess } = this.scenery;
    const victim = this.session.reviewed?.victim;
    const { pose } = this.#rig;
    const { x, y, z } = pose.position;
    const canvas = [this.#size, devicePixelRatio, this.#restorations];
    const camera = [mode, fov, x, y, z, pose.yaw, pose.pitch];
    const content = [scene, level, guess, walls, areWallsUnknown, seeThrough, victim];
    if (!this.#inputs.picture.changed(...canvas, ...camera, ...content)) return;

    if (this.#inputs.size.changed(...canvas)) renderer.resize(this.#size);
    if (this.#inputs.terrain.changed(level, guess)) renderer.terrain.show(level, guess);
    const own = mode === "first" ? scene.followed : undefined;
    const players = scene.players.filter((player) => player !== own);
    renderer.showPlayers(players, seeThrough);
    renderer.victimMark.show(players.find(({ actor }) => actor.player === victim));
    renderer.props.show(scene);
    renderer.render(pose, fov);

    const isInSight = (point: Vector) =>
      seeThrough || (walls?.isClear(pose.position, point) ?? !areWallsUnknown);
    // Behind a player, their own name would cover what they aim at. The caption has it.
    const named = mode === "free" ? players : players.filter((player) => player !== scene.followed);
    this.#tags.show({ players: named, props: scene.props }, renderer.camera, this.#size, isInSight);
    // A crosshair would claim an aim that a dead player, or a game with no yaw, does not have.
    setShown(this.#crosshair, own?.yaw !== undefined && !own.dead);
  }

  /** three.js asks for a lost context to be restored, and then uploads everything again. */
  #watchContext(status: StatusLine, signal: AbortSignal): void {
    const onLost = () => {
      this.#isContextLost = true;
      status.showMessage("The browser has taken the 3D view away. It will return when it can.");
    };
    const onRestored = () => {
      this.#isContextLost = false;
      this.#restorations++;
    };
    this.#renderer.canvas.addEventListener("webglcontextlost", onLost, { signal });
    this.#renderer.canvas.addEventListener("webglcontextrestored", onRestored, { signal });
  }
}
