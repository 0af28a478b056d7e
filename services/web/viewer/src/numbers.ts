export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

export function lerp(from: number, to: number, fraction: number): number {
  return from + (to - from) * fraction;
}

/** Interpolates between two angles in radians, by the shorter way round. */
export function lerpAngle(from: number | undefined, to: number | undefined, fraction: number) {
  if (from === undefined || to === undefined) return from;
  return from + fraction * Math.atan2(Math.sin(to - from), Math.cos(to - from));
}

/** Counts the items at or before `tick`, by binary search. `items` must be sorted by tick. */
export function countUpTo<T>(items: readonly T[], tick: number, tickOf: (item: T) => number) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (tickOf(items[middle]) <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}
