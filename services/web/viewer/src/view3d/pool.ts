/** Reuses the things that stand for a list's items from one frame to the next. */
export class Pool<Thing> {
  readonly #things: Thing[] = [];

  constructor(
    private readonly create: () => Thing,
    private readonly setShown: (thing: Thing, shown: boolean) => void,
  ) {}

  /** Calls `update` with a thing for each item, and hides the things that are left over. */
  assign<Item>(items: readonly Item[], update: (thing: Thing, item: Item) => void): void {
    while (this.#things.length < items.length) this.#things.push(this.create());
    for (const [index, thing] of this.#things.entries()) {
      this.setShown(thing, index < items.length);
      if (index < items.length) update(thing, items[index]);
    }
  }
}
