// What the codec remembers between frames.

import { check } from "../error.js";
import type { ComponentState } from "../frame.js";
import { MAX_ENTITIES, MAX_WORLD_BYTES } from "../limits.js";
import type { Component, Field } from "../match.js";
import type { Word } from "../word.js";
import { Slot } from "./slot.js";
import { Dictionary } from "./text.js";

const COMPONENT_BYTES = 32;
const FIELD_BYTES = 8;
const MAX_RETIRED = 1024;
const MAX_RETIRED_BYTES = 2 << 20;
const MAX_RECENT_SPAWNS = 32;

/** One component of a record. */
export interface Part {
  readonly component: Component;
  readonly slots: readonly Slot[];
  /** What frames show of it, until a slot changes. */
  state: ComponentState | undefined;
}

/**
 * Holds an entity. When the entity ends, the record is retired: it keeps its values for a while, so
 * that later spawns can be predicted from them. After that it is vacant, and can be reused.
 */
export class EntityRecord {
  life: "alive" | "retired" | "vacant" = "vacant";
  id: Word = 0;
  history = 0;
  inHotList = false;
  parts: readonly Part[] = [];
  size = 0;
  /** The last frame that ended, changed or spawned it. */
  codedIn = -1;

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
  recentSpawns: number[] = [];
  vacant: number[] = [];
  dictionary = new Dictionary();
  successors = new Array<Word>(4096).fill(0);
  gap = 1;
  gapRatio = 256;
  lastId: Word = 0;
  lastHandle = 0;
  hadEvents = 0;

  /** In the order in which they were retired. */
  #retired = new Set<number>();
  #retiredBytes = 0;
  #bytes = 0;
  #living = 0;

  /** Requires that nothing is alive. Slots are shared, since a spawn copies those that it takes. */
  copy(): World {
    const copy = Object.assign(new World(), this);
    copy.records = this.records.map((record) =>
      Object.assign(new EntityRecord(), record, { codedIn: -1 }),
    );
    copy.hot = [...this.hot];
    copy.recentSpawns = [...this.recentSpawns];
    copy.vacant = [...this.vacant];
    copy.dictionary = this.dictionary.copy();
    copy.successors = [...this.successors];
    copy.#retired = new Set(this.#retired);
    copy.#retiredBytes = this.#retiredBytes;
    copy.#bytes = this.#bytes;
    return copy;
  }

  /** The handle of a vacant record, which is made if there is none. */
  takeVacant(): number {
    const handle = this.vacant.pop();
    if (handle !== undefined) return handle;
    this.records.push(new EntityRecord());
    return this.records.length - 1;
  }

  activate(handle: number): void {
    const record = this.records[handle];
    if (record.life === "alive") return;
    if (this.#retired.delete(handle)) this.#retiredBytes -= record.size;
    record.life = "alive";
    this.#living++;
    check(this.#living <= MAX_ENTITIES, `a frame has over ${MAX_ENTITIES} entities`);
  }

  retire(handle: number): void {
    const record = this.records[handle];
    record.life = "retired";
    record.history = 0;
    this.#retired.add(handle);
    this.#retiredBytes += record.size;
    this.#living--;
  }

  evictRetired(): void {
    for (const handle of this.#retired) {
      if (this.#retired.size <= MAX_RETIRED && this.#retiredBytes <= MAX_RETIRED_BYTES) return;
      const record = this.records[handle];
      this.#retired.delete(handle);
      this.#retiredBytes -= record.size;
      this.grow(record, -record.size);
      record.life = "vacant";
      record.parts = [];
      this.vacant.push(handle);
    }
  }

  markHot(handle: number): void {
    const record = this.records[handle];
    record.history |= 1;
    if (!record.inHotList) this.hot.push(handle);
    record.inHotList = true;
  }

  addRecentSpawn(handle: number): void {
    const others = this.recentSpawns.filter((other) => other !== handle);
    this.recentSpawns = [handle, ...others.slice(0, MAX_RECENT_SPAWNS - 1)];
  }

  /** Gives a record these components, with copies of the reference's slots where it has them. */
  copyParts(record: EntityRecord, reference: EntityRecord, components: readonly Component[]): void {
    const originals = new Map(reference.parts.map((part) => [part.component, part]));
    let size = 0;
    record.parts = components.map((component) => {
      const original = originals.get(component);
      const slots = component.fields.map((field, i) => {
        const slot = original?.slots[i].copy() ?? new Slot();
        size += FIELD_BYTES + slot.extraSize(field);
        return slot;
      });
      size += COMPONENT_BYTES;
      return { component, slots, state: original?.state };
    });
    this.grow(record, size - record.size);
  }

  grow(record: EntityRecord, bytes: number): void {
    record.size += bytes;
    this.#bytes += bytes;
    check(this.#bytes <= MAX_WORLD_BYTES, "the world is far over the limit of 32 MiB on a frame");
  }
}
