import {
  BoxGeometry,
  EqualStencilFunc,
  Group,
  Mesh,
  MeshBasicMaterial,
  ReplaceStencilOp,
} from "three";

import type { Body } from "../space/bodies.js";
import { middleOf, subtract } from "../space/vector.js";
import { DrawOrder } from "./draw_order.js";

const COLOUR = "#ffc247";
const OPACITY = 0.35;

/**
 * Tints the box of the victim whose kill is under review. The level hides the tint, but other
 * players do not, since in many games a shot passes through a teammate.
 */
export class VictimMark {
  readonly group = new Group();

  constructor() {
    const box = new BoxGeometry();
    const stencil = { stencilWrite: true, stencilRef: 1, depthWrite: false };
    // While only the level has been drawn, this notes the pixels in which the box is in front.
    const mask = new MeshBasicMaterial({
      ...stencil,
      colorWrite: false,
      stencilZPass: ReplaceStencilOp,
    });
    const tint = new MeshBasicMaterial({
      ...stencil,
      stencilFunc: EqualStencilFunc,
      depthTest: false,
      transparent: true,
      color: COLOUR,
      opacity: OPACITY,
    });
    this.group.add(
      Object.assign(new Mesh(box, mask), { renderOrder: DrawOrder.againstLevel }),
      Object.assign(new Mesh(box, tint), { renderOrder: DrawOrder.overlay }),
    );
  }

  show(victim: Body | undefined): void {
    this.group.visible = victim !== undefined && !victim.dead;
    if (!victim) return;
    this.group.position.copy(middleOf(victim.box));
    this.group.scale.copy(subtract(victim.box.max, victim.box.min));
  }
}
