export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** How many of some items, which are in order of tick, are at or before one. */
export function countThrough<T>(items: readonly T[], tick: number, tickOf: (item: T) => number) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (tickOf(items[middle]) <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}
