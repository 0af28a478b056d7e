// The index of each named probability in its model. Priors address probabilities by these indexes,
// so the order and the sizes here are part of the format.

import type { NumberModel } from "./range_decoder.js";

/** Hands out indexes in order. Each method gives the index of what it adds. */
export class Layout {
  size = 0;

  probabilities(count = 1): number {
    this.size += count;
    return this.size - count;
  }

  number(k: number): NumberModel {
    return { at: this.probabilities(16 + (1 << k)), k };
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
    more: m.probabilities(2),
    known: m.probabilities(),
    nextHandle: m.probabilities(),
    handle: m.number(8),
    id: m.number(6),
    born: m.probabilities(2),
    reference: m.many(2, () => m.number(6)),
    sameParts: m.probabilities(2),
  };
}

function datum(m: Layout) {
  return {
    key: m.number(6),
    kind: m.probabilities(8),
    flag: m.probabilities(),
    integer: m.number(6),
    narrow: m.probabilities(),
    text: m.number(6),
  };
}

function type(m: Layout) {
  return {
    actor: m.number(6),
    target: m.number(6),
    weighted: m.probabilities(),
    weight: datum(m),
    count: m.number(3),
    data: m.many(4, () => datum(m)),
  };
}

function residual(m: Layout) {
  return {
    bands: m.many(10, () => ({
      zero: m.probabilities(4),
      wider: m.probabilities(),
      further: m.many(2, () => m.probabilities(4)),
    })),
    negative: m.probabilities(4),
    exact: m.probabilities(16),
    secondBit: m.probabilities(8),
  };
}

export type SpawnModel = ReturnType<typeof spawn>;
export type DatumModel = ReturnType<typeof datum>;
export type ResidualModel = ReturnType<typeof residual>;

export const FRAME = layOut((m) => ({
  sameGap: m.probabilities(),
  gap: m.number(5),
  moreEnded: m.probabilities(2),
  ended: m.number(8),
  changed: m.probabilities(256),
  moreWoken: m.probabilities(2),
  woken: m.number(8),
  spawn: m.many(2, () => spawn(m)),
  part: m.number(6),
  count: m.many(2, () => m.number(3)),
  type: m.number(6),
  types: m.many(7, () => type(m)),
  sameLength: m.probabilities(),
  length: m.number(5),
  kept: m.probabilities(4),
  byte: m.probabilities(256),
}));

export const COMPONENT = layOut((m) => ({
  differs: m.probabilities(2),
  firstCold: m.many(2, () => m.number(6)),
}));

export const DIFFERS = layOut((m) => ({ differs: m.probabilities(16) }));

export const FIELD = layOut((m) => ({
  changed: m.probabilities(128),
  nextCold: m.number(6),
  sameMode: m.many(10, () => m.probabilities(4)),
  mode: m.many(11, () => m.probabilities(16)),
  finer: m.many(4, () => m.probabilities(2)),
  recent: m.many(2, () => m.number(5)),
  common: m.number(8),
  residuals: m.many(6, () => residual(m)),
  indexOrLength: m.number(6),
  longer: m.probabilities(2),
  element: m.probabilities(32),
}));
