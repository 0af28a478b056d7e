import {
  Color,
  DirectionalLight,
  HemisphereLight,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from "three";

import { h } from "../dom.js";
import type { Size } from "../overview/camera.js";
import { DEGREE } from "../space/vector.js";
import type { CameraPose } from "../watch/view_settings.js";
import { Figure } from "./figure.js";
import { SKY_COLOUR } from "./level_material.js";
import { Pool } from "./pool.js";
import { Props } from "./props.js";
import type { Player } from "./scene3d.js";
import { Terrain } from "./terrain.js";
import { VictimMark } from "./victim_mark.js";

const NEAR_METRES = 0.08;
const FAR_METRES = 3000;
/** A higher device pixel ratio than this costs much and shows little more. */
const MAX_DENSITY = 2;

/** Owns the WebGL context and everything that is drawn in it. */
export class Renderer {
  readonly canvas = h("canvas", { role: "img", ariaLabel: "3D view of the match" });
  readonly camera = new PerspectiveCamera(undefined, undefined, NEAR_METRES, FAR_METRES);
  readonly terrain = new Terrain();
  readonly props = new Props();
  readonly victimMark = new VictimMark();

  readonly #webGl: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #figures = new Pool(
    () => this.#addFigure(),
    ({ group }, shown) => {
      group.visible = shown;
    },
  );

  /** Throws if the browser has no WebGL. */
  constructor() {
    const context = this.canvas.getContext("webgl2", {
      antialias: true,
      alpha: false,
      stencil: true,
    });
    if (!context) throw new Error("this browser has no WebGL 2, or has it turned off");
    this.#webGl = new WebGLRenderer({ canvas: this.canvas, context, stencil: true });
    const sun = new DirectionalLight("#ffffff", 1.5);
    sun.position.set(2, 4, 1);
    const sky = new HemisphereLight("#ffffff", "#777777", 2);
    this.#scene.background = new Color(SKY_COLOUR);
    this.#scene.add(sun, sky, this.terrain.group, this.props.group, this.victimMark.group);
  }

  get hasContext(): boolean {
    return !this.#webGl.getContext().isContextLost();
  }

  resize({ width, height }: Size): void {
    this.#webGl.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, MAX_DENSITY));
    this.camera.aspect = width / height;
  }

  showPlayers(players: readonly Player[], seeThrough: boolean): void {
    this.#figures.assign(players, (figure, player) => figure.pose(player, seeThrough));
  }

  /** `fov` is vertical, in radians. */
  render({ position, yaw, pitch }: CameraPose, fov: number): void {
    const { camera } = this;
    camera.position.copy(position);
    // Unturned, three.js's camera faces -z, which is a yaw of a quarter turn.
    camera.rotation.set(pitch, yaw - Math.PI / 2, 0, "YXZ");
    camera.fov = fov / DEGREE;
    camera.updateProjectionMatrix();
    this.#webGl.render(this.#scene, camera);
  }

  /** A browser allows a page only a few contexts, and would be slow to collect this one. */
  close(): void {
    this.#webGl.dispose();
    if (this.hasContext) this.#webGl.forceContextLoss();
  }

  #addFigure(): Figure {
    const figure = new Figure();
    this.#scene.add(figure.group);
    return figure;
  }
}
