import type { Point } from "../match/actor_reader.js";
import { distanceBetween } from "./area.js";

/** A pointer that moves less than this has tapped, and not dragged. */
const TAP_SLOP_PIXELS = 6;
/** Converts a wheel's movement when the browser does not report it in pixels. */
const PIXELS_PER_WHEEL_LINE = 30;
// Scrolling this many pixels zooms by a factor of e.
const WHEEL_ZOOM_PIXELS = 500;
const PINCH_ZOOM_PIXELS = 100;

export interface GestureHandlers {
  tap?(at: Point): void;
  hover?(at: Point): void;
  drag(dx: number, dy: number): void;
  zoom(factor: number, about: Point): void;
}

/** Turns mouse, wheel and touch events into gestures. Points are in the element's CSS pixels. */
export function listenForGestures(element: HTMLElement, handlers: GestureHandlers): void {
  const pointers = new Map<number, Point>();
  let tapping = false;
  const positionOf = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, positionOf(event));
    tapping = pointers.size === 1;
  });

  element.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = positionOf(event);
    if (!from) {
      handlers.hover?.(to);
      return;
    }
    if (tapping && distanceBetween(from, to) < TAP_SLOP_PIXELS) return;
    tapping = false;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) {
      const gapBefore = Math.max(1, distanceBetween(from, other));
      const gapNow = Math.max(1, distanceBetween(to, other));
      handlers.zoom(gapNow / gapBefore, other);
    } else {
      handlers.drag(to.x - from.x, to.y - from.y);
    }
  });

  element.addEventListener("pointerup", (event) => {
    const wasDown = pointers.delete(event.pointerId);
    if (wasDown && tapping) handlers.tap?.(positionOf(event));
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
      const pixels = isInPixels ? event.deltaY : event.deltaY * PIXELS_PER_WHEEL_LINE;
      // A pinch on a touchpad arrives as small wheel events with the control key set.
      const zoomPixels = event.ctrlKey ? PINCH_ZOOM_PIXELS : WHEEL_ZOOM_PIXELS;
      handlers.zoom(Math.exp(-pixels / zoomPixels), positionOf(event));
    },
    { passive: false },
  );
}
