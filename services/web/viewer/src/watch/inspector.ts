import type { Entity, EntityId, Field, Frame } from "@reel/decoder";

import { Changes, fill, h, setShown, setText } from "../dom.js";
import { iconButton } from "../icons.js";
import { fieldText, measureText } from "./field_text.js";
import type { Viewing } from "./watch_session.js";

const MOST_CHOICES = 2000;

/** One entity's fields, at the tick that is on show. */
export class Inspector {
  readonly element: HTMLElement;

  readonly #choice = h("select", { ariaLabel: "Entity" });
  readonly #tick = h("span", { className: "tick" });
  readonly #fields = h("div", { className: "fields" });
  readonly #changes = { frame: new Changes(), layout: new Changes(), choice: new Changes() };
  #choices: EntityId[] = [];
  #cells: { field: Field; value: HTMLElement; measure: HTMLElement }[] = [];

  constructor(private readonly viewing: Viewing) {
    // An entity with no position cannot be clicked on, but can be chosen here.
    this.#choice.onfocus = this.#choice.onpointerdown = () => this.#listChoices();
    this.#choice.onchange = () => (viewing.inspected = this.#choices[this.#choice.selectedIndex]);
    const close = iconButton("close", "Close the fields", () => (viewing.inspected = undefined));
    this.element = h(
      "section",
      { className: "inspector", ariaLabel: "Fields", hidden: true },
      h("header", {}, this.#choice, this.#tick, close),
      this.#fields,
    );
  }

  /** Opens on the followed player, or else on the first entity. */
  toggle(): void {
    const { viewing } = this;
    const frame = viewing.sample?.frame;
    const followed = frame && viewing.cast.playersIn(frame).get(viewing.followed ?? "");
    const first = followed?.id ?? frame?.entities.keys().next().value;
    viewing.inspected = viewing.inspected === undefined ? first : undefined;
  }

  update(): void {
    const { inspected } = this.viewing;
    const frame = this.viewing.sample?.frame;
    setShown(this.element, inspected !== undefined);
    if (!this.#changes.frame.in(frame, inspected) || !frame || inspected === undefined) return;
    if (this.#changes.choice.in(inspected)) this.#listChoices();
    setText(this.#tick, `tick ${frame.tick}`);

    const entity = frame.entities.get(inspected);
    const components = entity?.components.map(({ component }) => component) ?? [];
    if (this.#changes.layout.in(entity === undefined, ...components)) this.#layOut(entity);
    for (const { field, value, measure } of this.#cells) {
      const now = entity?.get(field) ?? "";
      setText(value, fieldText(field, now));
      setText(measure, measureText(field, now));
    }
  }

  #layOut(entity: Entity | undefined): void {
    this.#cells = [];
    const tables = entity?.components.map(({ component }) => {
      const rows = component.fields.map((field) => {
        const [value, measure] = [h("span"), h("span", { className: "measure" })];
        this.#cells.push({ field, value, measure });
        return h("tr", {}, h("th", { scope: "row" }, field.name), h("td", {}, measure, value));
      });
      return h("table", {}, h("caption", {}, component.name), ...rows);
    });
    fill(
      this.#fields,
      ...(tables ?? [h("p", { className: "empty" }, "It does not exist at this tick.")]),
    );
  }

  #listChoices(): void {
    const { sample, inspected } = this.viewing;
    if (!sample || inspected === undefined) return;
    const ids = [...sample.frame.entities.keys()].slice(0, MOST_CHOICES);
    this.#choices = [...new Set([...ids, inspected])].sort((a, b) => (a < b ? -1 : 1));
    fill(
      this.#choice,
      ...this.#choices.map((id) => h("option", {}, this.#titleOf(sample.frame, id))),
    );
    this.#choice.selectedIndex = this.#choices.indexOf(inspected);
  }

  #titleOf(frame: Frame, id: EntityId): string {
    const { name = "", player = "" } = this.viewing.cast.find(frame, id) ?? {};
    const last = frame.entities.get(id)?.components.at(-1)?.component.name ?? "entity";
    return `${name || player || last} · ${id}`;
  }
}
