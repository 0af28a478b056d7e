import type { Word } from "../word.js";
import { type Chances, evenChances } from "./range_decoder.js";
import { COMPONENT, DIFFERS, FIELD, FRAME } from "./layout.js";
import type { Schema } from "./schema.js";
import type { Misses } from "./slot.js";

/** The chances that a baseline gives, by the model's place among all of a window's. */
export type Priors = ReadonlyMap<number, Chances>;

/** The size of each of a window's models, in order. */
export function modelSizes({ components, fields }: Schema): number[] {
  return [
    FRAME.size,
    ...new Array<number>(components.length + 1).fill(COMPONENT.size),
    ...fields.map(() => DIFFERS.size),
    ...fields.map(() => FIELD.size),
  ];
}

export class FieldModel {
  readonly recent = new Array<Word>(32).fill(0);
  readonly freshMisses: Misses = { width: 0, hits: 0, under: 0 };
  peerMove = 0;

  constructor(readonly chances: Chances) {}
}

/** One window's models. Each is made when it is first needed, as most fields never change. */
export class Models {
  readonly frame: Chances;
  readonly #small: (Chances | undefined)[];
  readonly #fields: (FieldModel | undefined)[];
  readonly #firstDiffers: number;

  constructor(
    private readonly schema: Schema,
    private readonly priors: Priors,
  ) {
    this.frame = this.#start(0, FRAME.size);
    this.#firstDiffers = schema.components.length + 2;
    this.#small = Array.from({ length: this.#firstDiffers + schema.fields.length });
    this.#fields = Array.from({ length: schema.fields.length });
  }

  component(index = this.schema.components.length): Chances {
    return (this.#small[1 + index] ??= this.#start(1 + index, COMPONENT.size));
  }

  differs(field: number): Chances {
    const model = this.#firstDiffers + field;
    return (this.#small[model] ??= this.#start(model, DIFFERS.size));
  }

  field(field: number): FieldModel {
    const model = this.#small.length + field;
    return (this.#fields[field] ??= new FieldModel(this.#start(model, FIELD.size)));
  }

  #start(model: number, size: number): Chances {
    return this.priors.get(model)?.slice() ?? evenChances(size);
  }
}
