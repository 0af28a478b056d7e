import type { Point } from "../match/actor_reader.js";
import { apart } from "./area.js";

/** A pointer that moves less than this, in pixels, has tapped. */
const SLOP = 6;

export interface Gestures {
  tap(at: Point): void;
  hover(at: Point): void;
  drag(dx: number, dy: number): void;
  zoom(factor: number, about: Point): void;
}

/** Reads a mouse, a wheel and fingers alike. */
export function listenForGestures(element: HTMLElement, on: Gestures): void {
  const pointers = new Map<number, Point>();
  let tapping = false;
  const placeOf = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    tapping = pointers.size === 1;
  });

  element.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = placeOf(event);
    if (!from) on.hover(to);
    if (!from || (tapping && apart(from, to) < SLOP)) return;
    tapping = false;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) on.zoom(Math.max(1, apart(to, other)) / Math.max(1, apart(from, other)), other);
    else on.drag(to.x - from.x, to.y - from.y);
  });

  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && tapping) on.tap(placeOf(event));
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a touchpad comes as small turns of the wheel, with the control key.
      on.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), placeOf(event));
    },
    { passive: false },
  );
}
