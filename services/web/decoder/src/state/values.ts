import { check } from "../error.js";
import { MAX_VALUE_BYTES } from "../limits.js";
import type { Field } from "../match.js";
import { add, i32, negate, scaled, shiftLeft, type Word } from "../word.js";
import { type Chances, type Coder, within } from "./range_decoder.js";
import { type Lattice, levelOf } from "./quantiser.js";
import { FIELD, type MissModel } from "./layout.js";
import type { FieldModel, Models } from "./models.js";
import { type Plan, Source, type Term } from "./params.js";
import { isText, type Schema } from "./schema.js";
import { type Misses, Slot } from "./slot.js";
import { Text } from "./text.js";
import type { EntityRecord, World } from "./world.js";

/** Modes below `PREVIOUS` are guesses, which are followed by how far they missed. */
const Mode = {
  STILL: 0,
  STEADY: 1,
  FIRST_PREDICTOR: 2,
  PREVIOUS: 5,
  SUCCESSOR: 6,
  COPY: 7,
  RECENT: 8,
  COMMON: 9,
} as const;

// The contexts that a fresh value has in place of its slot's.
const FRESH_MODE = 10;
const FRESH_LATTICE = 3;
const FRESH_MISSES = 5;

const BAND_OF_WIDTH = [0, 0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 9];

/** Reads new values into slots, from one chunk. Fields are given by their numbers. */
export class ValueReader {
  constructor(
    private readonly coder: Coder,
    private readonly schema: Schema,
    private readonly plans: readonly Plan[],
    private readonly models: Models,
    private readonly world: World,
  ) {}

  /** A value is fresh when its entity has just been spawned. */
  read(record: EntityRecord, slot: Slot, number: number, fresh: boolean): void {
    const field = this.schema.fields[number];
    if (!field.list && !isText(field)) {
      this.#scalar(record, slot, number, fresh);
      return;
    }
    const before = slot.extraSize(field);
    const { chances } = this.models.field(number);
    if (!isText(field)) slot.elements = this.#numbers(record, slot.elements, number, fresh);
    else if (field.list) slot.texts = this.#texts(chances, slot.texts);
    else slot.texts = [this.#text(chances, slot.texts.at(0) ?? Text.EMPTY)];
    this.world.grow(record, slot.extraSize(field) - before);
  }

  #text(chances: Chances, old: Text): Text {
    return this.world.lexicon.read(this.coder, this.models.frame, chances, FIELD.place, old);
  }

  #texts(chances: Chances, old: readonly Text[]): Text[] {
    const texts: Text[] = [];
    let size = 0;
    while (this.coder.flag(chances, FIELD.longer + Number(texts.length >= old.length))) {
      let text = old.at(texts.length) ?? Text.EMPTY;
      if (this.coder.flag(chances, FIELD.element)) text = this.#text(chances, text);
      size += 4 + text.bytes.length;
      check(size <= MAX_VALUE_BYTES, "a list is over 1 MiB");
      texts.push(text);
    }
    return texts;
  }

  #numbers(record: EntityRecord, old: readonly Slot[], number: number, fresh: boolean): Slot[] {
    const { chances } = this.models.field(number);
    const growth = this.coder.signed(chances, FIELD.place);
    const size = within(0, MAX_VALUE_BYTES / 8, add(old.length, growth));
    const elements = old.slice(0, size);
    for (let i = 0, before = 0; i < size; i++) {
      const isNew = i >= old.length;
      if (isNew) elements.push(elements.at(-1)?.copy() ?? new Slot());
      const element = elements[i];
      const context = (element.history & 7) + 8 * (before & 3);
      const changed = this.coder.flag(chances, FIELD.element + context);
      if (changed) this.#scalar(record, element, number, fresh || isNew);
      before = element.remember(changed);
    }
    return elements;
  }

  #scalar(record: EntityRecord, slot: Slot, number: number, fresh: boolean): void {
    const { type } = this.schema.fields[number];
    const model = this.models.field(number);
    const word =
      type === "bool" ? Number(slot.word === 0) : this.#word(record, slot, number, fresh);
    const level = levelOf(word, type, this.plans[number].point);
    if (fresh) {
      slot.previous = word;
      slot.moveBefore = slot.move = 0;
    } else {
      slot.previous = slot.word;
      slot.moveBefore = slot.move;
      model.peerMove = slot.move = (level - slot.level) | 0;
    }
    slot.word = word;
    slot.level = level;
  }

  #word(record: EntityRecord, slot: Slot, number: number, fresh: boolean): Word {
    const { coder, world } = this;
    const plan = this.plans[number];
    const model = this.models.field(number);
    const { chances, recent } = model;
    const mode = this.#mode(chances, slot, fresh);
    const key = Math.imul(slot.level + Math.imul(0x632be5ab, number), 0x9e3779b1) >>> 20;

    let word: Word;
    let leaving = recent.length - 1;
    switch (mode) {
      case Mode.PREVIOUS:
        word = slot.previous;
        break;
      case Mode.SUCCESSOR:
        word = cutToType(world.successors[key], this.schema.fields[number]);
        break;
      case Mode.COPY: {
        const other = record.slotFor(plan.copy?.field);
        word = (plan.copy?.previous ? other?.previous : other?.word) ?? 0;
        break;
      }
      case Mode.RECENT:
        leaving = coder.upTo(leaving, chances, FIELD.recent[Number(fresh)]);
        word = recent[leaving];
        break;
      case Mode.COMMON:
        word = plan.common[coder.upTo(plan.common.length - 1, chances, FIELD.common)];
        break;
      default: {
        const lattice = this.#lattice(chances, plan, slot, fresh);
        const miss = fresh
          ? this.#miss(chances, FIELD.misses[FRESH_MISSES], model.freshMisses, slot)
          : this.#miss(chances, FIELD.misses[mode], slot, slot);
        word = lattice.wordAt(add(this.#guess(mode, lattice, record, slot, plan, model), miss));
      }
    }

    for (let i = leaving; i > 0; i--) recent[i] = recent[i - 1];
    recent[0] = word;
    if (!fresh) {
      world.successors[key] = word;
      slot.keptMode = Number(mode === slot.mode);
      slot.mode = mode;
    }
    return word;
  }

  #mode(chances: Chances, slot: Slot, fresh: boolean): number {
    const context = (slot.history & 1) + 2 * slot.keptMode;
    if (!fresh && this.coder.flag(chances, FIELD.sameMode[slot.mode] + context)) return slot.mode;
    const mode = this.coder.tree(chances, FIELD.mode[fresh ? FRESH_MODE : slot.mode], 4);
    return within(0, Mode.COMMON, mode);
  }

  #lattice(chances: Chances, { lattices }: Plan, slot: Slot, fresh: boolean): Lattice {
    const finer = FIELD.finer[fresh ? FRESH_LATTICE : slot.lattice];
    let index = 0;
    while (index + 1 < lattices.length && this.coder.flag(chances, finer + index)) index++;
    slot.lattice = index;
    return lattices[index];
  }

  #miss(chances: Chances, model: MissModel, past: Misses, slot: Slot): Word {
    const { coder } = this;
    const expected = Math.max(1, past.width >> 1);
    const band = model.bands[BAND_OF_WIDTH[Math.min(expected, 16)]];
    const hit = coder.flag(chances, band.hit + past.hits);
    past.hits = (2 * past.hits + hit) & 3;
    if (hit) return 0;

    const wider = coder.flag(chances, band.wider);
    let width = Math.min(64, expected + wider);
    for (let i = 0; width !== (wider ? 64 : 1); i++) {
      if (!coder.flag(chances, band.further[wider] + Math.min(i, 3))) break;
      width += wider ? 1 : -1;
    }
    past.width = (past.width + 2 * width + 1) >> 1;
    past.under = coder.flag(chances, model.under + 2 * past.under + Number(slot.move < 0));

    let size: Word;
    if (width <= 4) {
      const top = 1 << (width - 1);
      size = top + coder.tree(chances, model.exact + top, width - 1);
    } else {
      const topTwoBits = 2 + coder.flag(chances, model.top + Math.min(width - 5, 7));
      size = add(shiftLeft(topTwoBits, width - 2), coder.raw(width - 2));
    }
    return past.under ? negate(size) : size;
  }

  #guess(
    mode: number,
    lattice: Lattice,
    record: EntityRecord,
    slot: Slot,
    plan: Plan,
    model: FieldModel,
  ): Word {
    if (mode < Mode.FIRST_PREDICTOR) {
      if (!lattice.placeOfWord)
        return lattice.placeAfter(mode === Mode.STILL ? 0 : slot.move, slot);
      const place = lattice.placeOfWord(slot.word);
      if (mode === Mode.STILL) return place;
      return add(place, add(place, negate(lattice.placeOfWord(slot.previous))));
    }
    const terms = plan.predictors.at(mode - Mode.FIRST_PREDICTOR);
    check(terms !== undefined, "a value names a predictor that its field lacks");
    let move = 0;
    for (const term of terms) {
      const source = this.#source(term, record, slot, model);
      move = (move + i32(scaled(source, term.gain, term.shift))) | 0;
    }
    return lattice.placeAfter(move, slot);
  }

  #source(term: Term, record: EntityRecord, slot: Slot, model: FieldModel): number {
    const other = record.slotFor(term.field);
    switch (term.source) {
      case Source.OTHER_LEVEL:
        return other?.level ?? 0;
      case Source.OTHER_LEVEL_BY_GAP:
        return Math.imul(other?.level ?? 0, this.world.gap);
      case Source.OTHER_MOVE:
        return other && other.history & 1 ? other.move : 0;
      case Source.LEVEL:
        return slot.level;
      case Source.MOVE:
        return slot.move;
      case Source.STRETCHED_MOVE:
        return i32(scaled(slot.move, this.world.stretch, 8));
      case Source.MOVE_BEFORE:
        return slot.moveBefore;
      default:
        return model.peerMove;
    }
  }
}

function cutToType(word: Word, { type }: Field): Word {
  return type === "float" ? i32(word) >>> 0 : word;
}
