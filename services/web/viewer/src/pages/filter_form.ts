import type { ListFilters } from "../address.js";
import { ChangeDetector, h, setAttribute, setChildren, setShown, setText } from "../dom.js";
import { icon } from "../icons.js";
import { joinTags, splitTags } from "./list_query.js";

/** The catalog's filters. They must match exactly, so each applies only once it has been entered. */
export class FilterForm {
  readonly element: HTMLElement;
  /** Shows and hides the form on a narrow screen. A wide one always shows it. */
  readonly toggle = h("button", { className: "button filter-toggle" });

  readonly #inputs = {
    player: textInput("Id"),
    game: textInput(""),
    map: textInput(""),
    since: textInput("7d"),
    until: textInput("2026-03-31"),
  };
  readonly #newTag = textInput("KEY=VALUE");
  readonly #tagButtons = h("span", { className: "filter-tags" });
  readonly #applied = h(
    "div",
    { className: "applied" },
    this.#tagButtons,
    h("button", { className: "button", onclick: () => this.#clear() }, "Clear filters"),
  );
  readonly #shownTags = new ChangeDetector();
  #tags: readonly string[];

  constructor(
    filters: ListFilters,
    private readonly onChange: () => void,
  ) {
    const { player, game, map, since, until } = this.#inputs;
    for (const [key, input] of Object.entries(this.#inputs)) {
      input.value = filters[key as keyof ListFilters] ?? "";
      input.onchange = () => this.#changed();
    }
    this.#tags = splitTags(filters.tags);
    this.#newTag.onchange = () => this.#addTag();
    this.element = h(
      "div",
      { className: "filters", role: "group", ariaLabel: "Filters" },
      field("Player", player),
      field("Game", game),
      field("Map", map),
      field("Tag", this.#newTag),
      field("Since (UTC)", since),
      field("Until (UTC)", until),
      this.#applied,
    );
    this.toggle.onclick = () => this.#setOpen(!this.element.classList.contains("open"));
    this.#setOpen(this.#count > 0);
    this.#showApplied();
  }

  get filters(): ListFilters {
    const { player, game, map, since, until } = this.#inputs;
    return {
      player: player.value,
      game: game.value,
      map: map.value,
      tags: joinTags(this.#tags),
      since: since.value,
      until: until.value,
    };
  }

  get #count(): number {
    return Object.values(this.#inputs).filter(({ value }) => value).length + this.#tags.length;
  }

  #setOpen(isOpen: boolean): void {
    this.element.classList.toggle("open", isOpen);
    setAttribute(this.toggle, "aria-expanded", isOpen);
  }

  /** A match has one value for each key, so a tag takes the place of any that has its key. */
  #addTag(): void {
    const tag = this.#newTag.value;
    if (!tag) return;
    this.#newTag.value = "";
    this.#tags = [...this.#tags.filter((other) => keyOf(other) !== keyOf(tag)), tag];
    this.#changed();
  }

  #removeTag(tag: string): void {
    this.#tags = this.#tags.filter((other) => other !== tag);
    this.#changed();
    this.#newTag.focus(); // The button that had the focus is gone.
  }

  #clear(): void {
    for (const input of Object.values(this.#inputs)) input.value = "";
    this.#tags = [];
    this.#changed();
    this.#inputs.player.focus();
  }

  #changed(): void {
    this.#showApplied();
    this.onChange();
  }

  #showApplied(): void {
    const count = this.#count;
    setText(this.toggle, count > 0 ? `Filters (${count})` : "Filters");
    // Leaving a field changes it, which must not replace the button that the user is going to.
    if (this.#shownTags.changed(this.#tags)) {
      setChildren(this.#tagButtons, ...this.#tags.map((tag) => this.#tagButton(tag)));
    }
    setShown(this.#applied, count > 0);
  }

  #tagButton(tag: string): HTMLElement {
    const onclick = () => this.#removeTag(tag);
    const properties = {
      className: "button filter-tag",
      ariaLabel: `Remove the tag ${tag}`,
      onclick,
    };
    return h("button", properties, h("bdi", {}, tag), icon("close"));
  }
}

function textInput(placeholder: string): HTMLInputElement {
  // A phone would otherwise give an id a capital letter, and it would match nothing.
  return h("input", { placeholder, autocapitalize: "off", spellcheck: false });
}

function field(title: string, input: HTMLInputElement): HTMLElement {
  return h("label", { className: "field" }, title, input);
}

function keyOf(tag: string): string {
  return tag.split("=", 1)[0];
}
