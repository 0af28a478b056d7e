import type { ComponentState, Entity, EntityId, Frame } from "../frame.js";
import type { Component } from "../match.js";
import type { WindowState } from "../state/frames.js";
import { COMPONENT, DIFFERS, FRAME, type SpawnModel } from "../state/layout.js";
import type { NumberModel } from "../state/range_decoder.js";
import { Slot } from "../state/slot.js";
import type { EntityRecord, Part } from "../state/world.js";
import { add, negate, toWord } from "../word.js";
import { EventWriter } from "./event_writer.js";
import type { RangeEncoder } from "./range_encoder.js";
import { TextWriter } from "./text_writer.js";
import { isSameValue, ValueWriter } from "./value_writer.js";

/** All that the encoder keeps from chunk to chunk of a window. */
export interface OpenWindow extends WindowState {
  /** The record of each entity that is alive. */
  readonly handles: Map<EntityId, number>;
  /** By name, since a frame that was merged from several tracks has each track's own. */
  readonly components: ReadonlyMap<string, Component>;
}

/**
 * Writes the frames of one payload, for `FrameReader`.
 *
 * An entity that has changed is spawned again, with itself as the reference. That takes more bytes
 * than coding a change would, but no record is ever hot, so most of the codec is not needed.
 */
export class FrameWriter {
  readonly #values: ValueWriter;
  readonly #events: EventWriter;
  #isFirstInChunk = true;

  constructor(
    private readonly coder: RangeEncoder,
    private readonly window: OpenWindow,
  ) {
    const { models, world } = window;
    const texts = new TextWriter(coder, models.frame, world.dictionary);
    this.#values = new ValueWriter(coder, texts, window);
    this.#events = new EventWriter(coder, texts, models.frame, world);
  }

  write(frame: Frame): void {
    const { last, world } = this.window;
    if (last) {
      this.#gap(frame.tick - last.tick);
      this.#endings(frame);
      this.#flag(FRAME.moreWoken, false);
    }
    this.#spawns(frame, FRAME.spawn[Number(!last)]);
    world.evictRetired();
    this.#events.write(frame.events);
    this.window.last = frame;
    this.#isFirstInChunk = false;
  }

  #gap(gap: number): void {
    const { world } = this.window;
    if (!this.#isFirstInChunk) {
      const isSame = this.#flag(FRAME.sameGap, gap === world.gap);
      if (!isSame) this.#number(FRAME.gap, gap);
    }
    world.gap = gap;
  }

  #endings({ entities }: Frame): void {
    const { handles, world } = this.window;
    let more = 0;
    for (const [id, handle] of handles) {
      if (entities.has(id)) continue;
      more = this.#flag(FRAME.moreEnded + more, true);
      this.#number(FRAME.ended, handle);
      world.retire(handle);
      handles.delete(id);
    }
    this.#flag(FRAME.moreEnded + more, false);
  }

  #spawns({ entities, born }: Frame, model: SpawnModel): void {
    const { handles, world, last } = this.window;
    let more = 0;
    for (const [id, entity] of entities) {
      const handle = handles.get(id);
      const livesOn = handle !== undefined && !born.has(id);
      if (livesOn && entity === last?.entities.get(id)) continue;
      const states = this.#statesOf(entity);
      if (livesOn && holds(world.records[handle], states)) continue;
      more = this.#flag(model.more + more, true);
      this.#spawn(model, id, born.has(id), states);
    }
    this.#flag(model.more + more, false);
  }

  #spawn(model: SpawnModel, id: EntityId, born: boolean, states: readonly ComponentState[]): void {
    const { handles, world } = this.window;
    const knownHandle = handles.get(id);
    const known = this.#flag(model.known, knownHandle !== undefined);
    const handle =
      knownHandle === undefined
        ? this.#newHandle(model, id)
        : this.#knownHandle(model, knownHandle);
    world.lastHandle = handle;
    this.#flag(model.born + known, born);
    world.activate(handle);

    const record = world.records[handle];
    const components = states.map(({ component }) => component);
    this.#number(model.reference[known], 0);
    const isSame = this.#flag(model.sameParts + known, hasComponents(record, states));
    if (!isSame) this.#components(components);
    world.copyParts(record, record, components);
    for (const [i, part] of record.parts.entries()) {
      this.#differences(record, part, states[i], known);
    }
  }

  #knownHandle(model: SpawnModel, handle: number): number {
    const isNext = this.#flag(model.nextHandle, handle === this.window.world.lastHandle + 1);
    if (!isNext) this.#number(model.handle, handle);
    return handle;
  }

  #newHandle(model: SpawnModel, id: EntityId): number {
    const { handles, world, models } = this.window;
    const word = toWord(BigInt(id));
    this.coder.signed(models.frame, model.id, add(word, negate(world.lastId)));
    world.lastId = word;
    const handle = world.takeVacant();
    handles.set(id, handle);
    return handle;
  }

  #components(components: readonly Component[]): void {
    let previous = -1;
    for (const { index } of components) {
      this.#number(FRAME.part, index - previous);
      previous = index;
    }
    this.#number(FRAME.part, 0);
  }

  #differences(record: EntityRecord, part: Part, { values }: ComponentState, own: number): void {
    const { coder } = this;
    const { schema, models, world } = this.window;
    const { component, slots } = part;
    if (slots.length === 0) return;
    const differences = differencesIn(part, values);
    const anyDiffers = differences.includes(true);
    coder.flag(models.component(component.index), COMPONENT.differs + own, anyDiffers);
    if (!anyDiffers) return;
    let run = 0;
    for (const [i, field] of component.fields.entries()) {
      const slot = slots[i];
      const number = schema.firstField[component.index] + i;
      const context = 8 * Number(slot.word !== 0) + 4 * own + run;
      const differs = coder.flag(models.differs(number), DIFFERS.differs + context, differences[i]);
      run = (2 * run + differs) & 3;
      if (!differs) continue;
      const sizeBefore = slot.extraSize(field);
      this.#values.write(slot, number, values[i]);
      world.grow(record, slot.extraSize(field) - sizeBefore);
    }
  }

  /** An entity's components in the window's schema. A field that its track lacks is zero. */
  #statesOf(entity: Entity): ComponentState[] {
    return entity.components
      .flatMap(({ component }) => this.window.components.get(component.name) ?? [])
      .sort((a, b) => a.index - b.index)
      .map((component) => ({
        component,
        values: component.fields.map((field) => entity.get(field) ?? new Slot().value(field)),
      }));
  }

  #flag(at: number, isSet: boolean): number {
    return this.coder.flag(this.window.models.frame, at, isSet);
  }

  #number(model: NumberModel, value: number): void {
    this.coder.number(this.window.models.frame, model, value);
  }
}

/** Whether a record has exactly these components and values. */
function holds(record: EntityRecord, states: readonly ComponentState[]): boolean {
  if (!hasComponents(record, states)) return false;
  return record.parts.every((part, i) => !differencesIn(part, states[i].values).includes(true));
}

function hasComponents({ parts }: EntityRecord, states: readonly ComponentState[]): boolean {
  if (parts.length !== states.length) return false;
  return parts.every(({ component }, i) => component === states[i].component);
}

/** For each field, whether its slot holds another value. */
function differencesIn({ component, slots }: Part, values: ComponentState["values"]): boolean[] {
  return component.fields.map((field, i) => !isSameValue(slots[i].value(field), values[i]));
}
