// Where each named chance lies in its model. Priors address chances by these places.

import type { NumberModel } from "./range_decoder.js";

/** Hands out places in order. Each method gives the place of what it adds. */
export class Layout {
  size = 0;

  chances(count = 1): number {
    this.size += count;
    return this.size - count;
  }

  number(k: number): NumberModel {
    return { at: this.chances(16 + (1 << k)), k };
  }

  many<T>(count: number, add: () => T): T[] {
    return Array.from({ length: count }, add);
  }
}

export function layOut<T>(describe: (layout: Layout) => T): T & { readonly size: number } {
  const layout = new Layout();
  return { ...describe(layout), size: layout.size };
}

function spawn(m: Layout) {
  return {
    more: m.chances(2),
    known: m.chances(),
    nextHandle: m.chances(),
    handle: m.number(8),
    id: m.number(6),
    born: m.chances(2),
    like: m.many(2, () => m.number(6)),
    sameParts: m.chances(2),
  };
}

function datum(m: Layout) {
  return {
    key: m.number(6),
    kind: m.chances(8),
    flag: m.chances(),
    integer: m.number(6),
    narrow: m.chances(),
    text: m.number(6),
  };
}

function type(m: Layout) {
  return {
    actor: m.number(6),
    target: m.number(6),
    weighted: m.chances(),
    weight: datum(m),
    count: m.number(3),
    data: m.many(4, () => datum(m)),
  };
}

function miss(m: Layout) {
  return {
    bands: m.many(10, () => ({
      hit: m.chances(4),
      wider: m.chances(),
      further: m.many(2, () => m.chances(4)),
    })),
    under: m.chances(4),
    exact: m.chances(16),
    top: m.chances(8),
  };
}

export type SpawnModel = ReturnType<typeof spawn>;
export type DatumModel = ReturnType<typeof datum>;
export type MissModel = ReturnType<typeof miss>;

export const FRAME = layOut((m) => ({
  sameGap: m.chances(),
  gap: m.number(5),
  moreEnded: m.chances(2),
  ended: m.number(8),
  changed: m.chances(256),
  moreWoken: m.chances(2),
  woken: m.number(8),
  spawn: m.many(2, () => spawn(m)),
  part: m.number(6),
  count: m.many(2, () => m.number(3)),
  type: m.number(6),
  types: m.many(7, () => type(m)),
  sameLength: m.chances(),
  length: m.number(5),
  kept: m.chances(4),
  byte: m.chances(256),
}));

export const COMPONENT = layOut((m) => ({
  differs: m.chances(2),
  firstCold: m.many(2, () => m.number(6)),
}));

export const DIFFERS = layOut((m) => ({ differs: m.chances(16) }));

export const FIELD = layOut((m) => ({
  changed: m.chances(128),
  nextCold: m.number(6),
  sameMode: m.many(10, () => m.chances(4)),
  mode: m.many(11, () => m.chances(16)),
  finer: m.many(4, () => m.chances(2)),
  recent: m.many(2, () => m.number(5)),
  common: m.number(8),
  misses: m.many(6, () => miss(m)),
  place: m.number(6),
  longer: m.chances(2),
  element: m.chances(32),
}));
