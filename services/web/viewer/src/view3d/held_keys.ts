import { DEGREE } from "../space/vector.js";
import type { CameraRig } from "./camera_rig.js";

const METRES_PER_SECOND = 9;
const RADIANS_PER_SECOND = 100 * DEGREE;
/** These are positions on the keyboard, so they are under the left hand whatever its layout. */
const MOVE_KEYS = ["KeyW", "KeyA", "KeyS", "KeyD", "KeyQ", "KeyE"];
/** They turn the camera only with Shift, since without it they seek. */
const TURN_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

/** Moves the camera for as long as keys are held. */
export class HeldKeys {
  readonly #held = new Set<string>();
  /** A key that goes down and up between two frames still counts for one frame. */
  readonly #tapped = new Set<string>();

  /** Keys are left alone unless `isActive` returns true. */
  constructor(isActive: () => boolean, signal: AbortSignal) {
    const onKeyDown = (event: KeyboardEvent) => {
      if (!isActive() || !isForCamera(event)) return;
      event.preventDefault();
      event.stopPropagation();
      this.#held.add(event.code);
      this.#tapped.add(event.code);
    };
    addEventListener("keydown", onKeyDown, { signal, capture: true });
    addEventListener("keyup", ({ code }) => this.#held.delete(code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
  }

  steer(rig: CameraRig, seconds: number): void {
    if (this.#held.size === 0 && this.#tapped.size === 0) return;
    const metres = METRES_PER_SECOND * seconds;
    const radians = RADIANS_PER_SECOND * seconds;
    rig.turn({
      yaw: radians * this.#axis("ArrowRight", "ArrowLeft"),
      pitch: radians * this.#axis("ArrowDown", "ArrowUp"),
    });
    rig.fly({
      forward: metres * this.#axis("KeyS", "KeyW"),
      right: metres * this.#axis("KeyA", "KeyD"),
      up: metres * this.#axis("KeyQ", "KeyE"),
    });
    this.#tapped.clear();
  }

  #axis(negative: string, positive: string): number {
    const isDown = (code: string) => this.#held.has(code) || this.#tapped.has(code);
    return Number(isDown(positive)) - Number(isDown(negative));
  }
}

function isForCamera({ code, target, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const isInDialog = target instanceof Element && target.closest("dialog") !== null;
  if (ctrlKey || metaKey || altKey || isInDialog) return false;
  return MOVE_KEYS.includes(code) || (shiftKey && TURN_KEYS.includes(code));
}
