import { h, setAttribute, setShown, setText } from "../dom.js";
import { icon, iconButton, type IconName } from "../icons.js";
import type { Stage } from "./stage.js";
import { VIEW_MODES, type ViewMode } from "./view_settings.js";
import type { WatchSession } from "./watch_session.js";

const MODE_NAMES: Record<ViewMode, string> = {
  overview: "Overview",
  first: "First person",
  follow: "Follow",
  free: "Free camera",
};

/** The controls for how the match is looked at: the camera, seeing through walls, and the floor. */
export class ViewBar {
  readonly element: HTMLElement;

  readonly #modes = new Map<ViewMode, HTMLElement>();
  /** A phone has no room for a button for each mode, and shows this menu instead. */
  readonly #menu = h("select", { ariaLabel: "View" });
  readonly #seeThrough: HTMLElement;
  readonly #floors: HTMLElement;
  readonly #floor = h("button", { className: "floor", title: "Choose the floor automatically" });
  readonly #review: HTMLElement;

  constructor(
    private readonly session: WatchSession,
    private readonly stage: Stage,
    toggleReview: () => void,
  ) {
    const { view } = session;
    for (const mode of VIEW_MODES) {
      const onclick = () => {
        view.mode = mode;
      };
      this.#modes.set(mode, h("button", { onclick }, MODE_NAMES[mode]));
      this.#menu.append(new Option(MODE_NAMES[mode], mode));
    }
    this.#menu.onchange = () => {
      view.mode = VIEW_MODES[this.#menu.selectedIndex];
    };
    this.#seeThrough = toggleButton("eye", "Through walls", () => {
      view.seeThrough = !view.seeThrough;
    });
    this.#floor.onclick = () => {
      view.floor = undefined;
    };
    this.#floors = h(
      "span",
      { className: "floors" },
      iconButton("down", "Floor below", () => stage.overview.stepFloor(-1)),
      this.#floor,
      iconButton("up", "Floor above", () => stage.overview.stepFloor(1)),
    );
    this.#review = toggleButton("measure", "Review a kill", toggleReview);
    this.element = h(
      "div",
      { className: "views", role: "group", ariaLabel: "Views" },
      h("span", { className: "modes" }, ...this.#modes.values()),
      this.#menu,
      this.#seeThrough,
      this.#floors,
      this.#review,
    );
  }

  update(): void {
    const { view, reviewed } = this.session;
    const { overview, picture } = this.stage;
    for (const [mode, button] of this.#modes) {
      setAttribute(button, "aria-pressed", mode === view.mode);
    }
    if (this.#menu.value !== view.mode) this.#menu.value = view.mode;
    setShown(this.#seeThrough, view.mode !== "overview");
    setAttribute(this.#seeThrough, "aria-pressed", view.seeThrough);
    setAttribute(this.#review, "aria-pressed", reviewed !== undefined);

    const floor = picture === overview ? overview.floor : undefined;
    setShown(this.#floors, floor !== undefined && floor.count > 1);
    if (!floor) return;
    const isAutomatic = view.floor === undefined;
    setText(this.#floor, `${isAutomatic ? "Auto" : "Floor"} ${floor.number}/${floor.count}`);
    setAttribute(this.#floor, "aria-pressed", isAutomatic);
  }
}

function toggleButton(name: IconName, label: string, onclick: () => void): HTMLElement {
  const text = h("span", {}, label);
  const properties = { className: "button toggle", ariaLabel: label, title: label, onclick };
  return h("button", properties, icon(name), text);
}
