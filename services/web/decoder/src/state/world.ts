// What the codec remembers between frames.

import { check } from "../error.js";
import type { ComponentState } from "../frame.js";
import { MAX_ENTITIES, MAX_WORLD_BYTES } from "../limits.js";
import type { Component, Field } from "../match.js";
import type { Word } from "../word.js";
import type { Slot } from "./slot.js";
import { Lexicon } from "./text.js";

const MOST_GHOSTS = 1024;
const MOST_GHOST_BYTES = 2 << 20;
const MOST_SPAWNED = 32;

/** One component of a record. */
export interface Part {
  readonly component: Component;
  readonly slots: readonly Slot[];
  /** What frames show of it, until a slot changes. */
  state: ComponentState | undefined;
}

/** An entity, the ghost of one, or room for one. */
export class EntityRecord {
  life: "alive" | "ghost" | "vacant" = "vacant";
  id: Word = 0;
  history = 0;
  isInHot = false;
  parts: readonly Part[] = [];
  size = 0;
  /** The last frame that ended, changed or spawned it. */
  touched = -1;

  slotFor(field: Field | undefined): Slot | undefined {
    if (!field) return undefined;
    for (const part of this.parts) {
      if (part.component === field.component) return part.slots[field.index];
    }
    return undefined;
  }

  hasHotSlot(): boolean {
    for (const { slots } of this.parts) {
      for (const slot of slots) if (slot.history !== 0) return true;
    }
    return false;
  }
}

export class World {
  records: EntityRecord[] = [];
  hot: number[] = [];
  spawned: number[] = [];
  vacant: number[] = [];
  lexicon = new Lexicon();
  successors = new Array<Word>(4096).fill(0);
  gap = 1;
  stretch = 256;
  lastId: Word = 0;
  lastHandle = 0;
  hadEvents = 0;

  /** In the order in which they became ghosts. */
  #ghosts = new Set<number>();
  #ghostBytes = 0;
  #bytes = 0;
  #living = 0;

  /** For a world in which nothing is alive. Slots are shared, as a spawn copies those it takes. */
  copy(): World {
    const copy = Object.assign(new World(), this);
    copy.records = this.records.map((record) =>
      Object.assign(new EntityRecord(), record, { touched: -1 }),
    );
    copy.hot = [...this.hot];
    copy.spawned = [...this.spawned];
    copy.vacant = [...this.vacant];
    copy.lexicon = this.lexicon.copy();
    copy.successors = [...this.successors];
    copy.#ghosts = new Set(this.#ghosts);
    copy.#ghostBytes = this.#ghostBytes;
    copy.#bytes = this.#bytes;
    return copy;
  }

  /** The handle of a vacant record, which is made if there is none. */
  takeVacant(): number {
    return this.vacant.pop() ?? this.records.push(new EntityRecord()) - 1;
  }

  revive(handle: number): void {
    const record = this.records[handle];
    if (record.life === "alive") return;
    if (this.#ghosts.delete(handle)) this.#ghostBytes -= record.size;
    record.life = "alive";
    check(++this.#living <= MAX_ENTITIES, `a frame has over ${MAX_ENTITIES} entities`);
  }

  end(handle: number): void {
    const record = this.records[handle];
    record.life = "ghost";
    record.history = 0;
    this.#ghosts.add(handle);
    this.#ghostBytes += record.size;
    this.#living--;
  }

  forgetOldGhosts(): void {
    for (const handle of this.#ghosts) {
      if (this.#ghosts.size <= MOST_GHOSTS && this.#ghostBytes <= MOST_GHOST_BYTES) return;
      const record = this.records[handle];
      this.#ghosts.delete(handle);
      this.#ghostBytes -= record.size;
      this.grow(record, -record.size);
      record.life = "vacant";
      record.parts = [];
      this.vacant.push(handle);
    }
  }

  warm(handle: number): void {
    const record = this.records[handle];
    record.history |= 1;
    if (!record.isInHot) this.hot.push(handle);
    record.isInHot = true;
  }

  noteSpawned(handle: number): void {
    const others = this.spawned.filter((other) => other !== handle);
    this.spawned = [handle, ...others.slice(0, MOST_SPAWNED - 1)];
  }

  grow(record: EntityRecord, bytes: number): void {
    record.size += bytes;
    this.#bytes += bytes;
    check(this.#bytes <= MAX_WORLD_BYTES, "the world is far over the limit of 32 MiB on a frame");
  }
}
