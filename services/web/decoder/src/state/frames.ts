import { check } from "../error.js";
import { type ComponentState, Entity, type EntityId, type Frame } from "../frame.js";
import type { Component } from "../match.js";
import { add, unsigned } from "../word.js";
import { type RangeDecoder, type NumberModel, within } from "./range_decoder.js";
import { EventReader } from "./events.js";
import { COMPONENT, DIFFERS, FIELD, FRAME, type SpawnModel } from "./layout.js";
import type { Models } from "./models.js";
import type { FieldParams } from "./params.js";
import { isText, type WindowSchema } from "./schema.js";
import { ValueReader } from "./values.js";
import type { EntityRecord, Part, World } from "./world.js";

const MAX_GAP_IN_RATIO = 4096;

/** All that lasts from chunk to chunk of a window. */
export interface WindowState {
  readonly schema: WindowSchema;
  readonly fieldParams: readonly FieldParams[];
  readonly models: Models;
  readonly world: World;
  /** Absent before the keyframe. */
  last?: Frame;
}

/** Reads the frames of one payload. */
export class FrameReader {
  readonly #world: World;
  readonly #values: ValueReader;
  readonly #events: EventReader;
  #tick = 0;
  #entities = new Map<EntityId, Entity>();
  #born = new Set<EntityId>();

  constructor(
    private readonly coder: RangeDecoder,
    private readonly window: WindowState,
  ) {
    const { schema, fieldParams, models, world } = window;
    this.#world = world;
    this.#values = new ValueReader(coder, schema, fieldParams, models, world);
    this.#events = new EventReader(coder, models.frame, world);
  }

  /** The ticks to the next frame, which are coded for every frame but a chunk's first. */
  readGap(max: number): number {
    const { frame } = this.window.models;
    const gap = this.#flag(FRAME.sameGap) ? this.#world.gap : this.coder.number(frame, FRAME.gap);
    return within(1, max, gap);
  }

  read(tick: number): Frame {
    const { last, schema } = this.window;
    this.#tick = tick;
    this.#entities = new Map(last?.entities);
    this.#born = new Set();
    if (last) {
      this.#advance(tick - last.tick);
      this.#endings();
      this.#hotChanges();
      this.#wakings();
    }
    const model = FRAME.spawn[Number(!last)];
    for (let more = 0; this.#flag(model.more + more); more = 1) this.#spawn(model);
    this.#world.evictRetired();
    const events = this.#events.read(tick);
    const frame = { tick, schema, entities: this.#entities, born: this.#born, events };
    this.window.last = frame;
    return frame;
  }

  #advance(gap: number): void {
    check(gap > 0, "its ticks do not rise");
    const world = this.#world;
    const ratio = Math.min(gap, MAX_GAP_IN_RATIO) / Math.min(world.gap, MAX_GAP_IN_RATIO);
    world.gapRatio = Math.floor(256 * ratio);
    world.gap = gap;
  }

  #endings(): void {
    for (let more = 0; this.#flag(FRAME.moreEnded + more); more = 1) {
      const handle = this.#livingHandle(FRAME.ended);
      const record = this.#markCoded(handle);
      this.#entities.delete(unsigned(record.id));
      this.#world.retire(handle);
    }
  }

  #hotChanges(): void {
    const world = this.#world;
    world.hot = world.hot.filter((handle) => {
      const record = world.records[handle];
      if (record.history !== 0) {
        const changed = this.#flag(FRAME.changed + record.history);
        if (changed) this.#change(this.#markCoded(handle));
        record.history = (2 * record.history + changed) & 0xff;
      }
      record.inHotList = record.history !== 0;
      return record.inHotList;
    });
  }

  #wakings(): void {
    for (let more = 0; this.#flag(FRAME.moreWoken + more); more = 1) {
      const handle = this.#livingHandle(FRAME.woken);
      this.#world.markHot(handle);
      this.#change(this.#markCoded(handle));
    }
  }

  #change(record: EntityRecord): void {
    const { schema, fieldParams, models } = this.window;
    const woken = this.#wokenSlots(record);
    const anyWoken = Number(woken.length > 0);
    let index = 0;
    let nextWoken = 0;
    let neighbour = 0;
    for (const part of record.parts) {
      const { component, slots } = part;
      const first = schema.firstField[component.index];
      let values;
      for (let i = 0; i < slots.length; i++, index++) {
        const slot = slots[i];
        const isWoken = nextWoken < woken.length && woken[nextWoken] === index;
        if (!isWoken && slot.history === 0) continue;
        if (isWoken) nextWoken++;

        let changed = 1;
        if (slot.history !== 0) {
          const cue = (record.slotFor(fieldParams[first + i].cue)?.history ?? 0) & 1;
          const context = (slot.history & 7) + 8 * (neighbour & 3) + 32 * anyWoken + 64 * cue;
          changed = this.coder.flag(models.field(first + i).probabilities, FIELD.changed + context);
        }
        if (changed) {
          this.#values.read(record, slot, first + i, false);
          values ??= stateOf(part).values.slice();
          values[i] = slot.value(component.fields[i]);
        }
        neighbour = slot.updateHistory(changed);
      }
      if (values) part.state = { component, values };
    }
    this.#publish(record);
  }

  /** The cold slots that change, counted across the record's components. */
  #wokenSlots(record: EntityRecord): number[] {
    const { schema, models } = this.window;
    const woken: number[] = [];
    let probabilities = models.component(record.parts.at(-1)?.component.index);
    let model = COMPONENT.firstCold[Number(!record.hasHotSlot())];
    let index = -1;
    let part = 0;
    let partStart = 0;
    for (;;) {
      const step = this.coder.upTo(schema.fields.length, probabilities, model);
      if (step === 0) return woken;
      index += step;
      while (part < record.parts.length && index >= partStart + record.parts[part].slots.length) {
        partStart += record.parts[part].slots.length;
        part++;
      }
      check(part < record.parts.length, "a change names a field that its entity lacks");
      woken.push(index);
      const first = schema.firstField[record.parts[part].component.index];
      probabilities = models.field(first + index - partStart).probabilities;
      model = FIELD.nextCold;
    }
  }

  #spawn(model: SpawnModel): void {
    const world = this.#world;
    const known = this.#flag(model.known);
    const handle = known ? this.#knownHandle(model) : this.#newHandle(model);
    const record = this.#markCoded(handle);
    world.lastHandle = handle;
    const born = this.#flag(model.born + Number(record.life === "alive"));
    world.activate(handle);

    const referenceIndex = this.#upTo(world.recentSpawns.length, model.reference[known]);
    const reference =
      referenceIndex === 0 ? record : world.records[world.recentSpawns[referenceIndex - 1]];
    const own = Number(known === 1 && reference === record);
    const components = this.#flag(model.sameParts + own)
      ? reference.parts.map(({ component }) => component)
      : this.#components();
    world.copyParts(record, reference, components);
    world.addRecentSpawn(handle);
    if (record.hasHotSlot()) world.markHot(handle);
    for (const part of record.parts) this.#differences(record, part, own);

    if (born) this.#born.add(unsigned(record.id));
    this.#publish(record);
  }

  #knownHandle(model: SpawnModel): number {
    const { records, lastHandle } = this.#world;
    const handle = this.#flag(model.nextHandle)
      ? lastHandle + 1
      : this.#upTo(records.length, model.handle);
    check((records.at(handle)?.life ?? "vacant") !== "vacant", "a spawn names a vacant record");
    return handle;
  }

  #newHandle(model: SpawnModel): number {
    const world = this.#world;
    world.lastId = add(world.lastId, this.coder.signed(this.window.models.frame, model.id));
    const handle = world.takeVacant();
    world.records[handle].id = world.lastId;
    return handle;
  }

  #components(): Component[] {
    const all = this.window.schema.components;
    const components: Component[] = [];
    let index = -1;
    for (;;) {
      const step = this.#upTo(all.length - 1 - index, FRAME.part);
      if (step === 0) return components;
      index += step;
      components.push(all[index]);
    }
  }

  #differences(record: EntityRecord, part: Part, own: number): void {
    const { schema, models } = this.window;
    const { component, slots } = part;
    if (slots.length === 0) return;
    if (!this.coder.flag(models.component(component.index), COMPONENT.differs + own)) return;
    part.state = undefined;
    let run = 0;
    component.fields.forEach((field, i) => {
      const number = schema.firstField[component.index] + i;
      const nonzero = Number(!field.list && !isText(field) && slots[i].word !== 0);
      const context = 8 * nonzero + 4 * own + run;
      const differs = this.coder.flag(models.differs(number), DIFFERS.differs + context);
      run = (2 * run + differs) & 3;
      if (differs) this.#values.read(record, slots[i], number, true);
    });
  }

  #publish(record: EntityRecord): void {
    const id = unsigned(record.id);
    this.#entities.set(id, new Entity(id, record.parts.map(stateOf)));
  }

  #livingHandle(model: NumberModel): number {
    const { records } = this.#world;
    const handle = this.#upTo(records.length - 1, model);
    check(records[handle].life === "alive", "a frame names an entity that is not alive");
    return handle;
  }

  /** A frame may code each record only once. */
  #markCoded(handle: number): EntityRecord {
    const record = this.#world.records[handle];
    check(record.codedIn !== this.#tick, "a frame names one entity twice");
    record.codedIn = this.#tick;
    return record;
  }

  #flag(at: number): number {
    return this.coder.flag(this.window.models.frame, at);
  }

  #upTo(max: number, model: NumberModel): number {
    return this.coder.upTo(max, this.window.models.frame, model);
  }
}

function stateOf(part: Part): ComponentState {
  const { component, slots } = part;
  part.state ??= {
    component,
    values: component.fields.map((field, i) => slots[i].value(field)),
  };
  return part.state;
}
