import { h, setAttribute, setShown } from "../dom.js";
import { errorSentence } from "../format.js";
import { Overview } from "../overview/overview.js";
import type { View3d } from "../view3d/view3d.js";
import { Scenery } from "./scenery.js";
import type { StatusLine } from "./status_line.js";
import { VIEW_MODES } from "./view_settings.js";
import type { WatchSession } from "./watch_session.js";

/** One way of drawing the match. */
export interface Picture {
  readonly element: HTMLElement;
  /** Whether the other players are drawn where the followed player saw them. */
  readonly showsLag: boolean;
  update(seconds: number): void;
  zoom(factor: number): void;
  resetCamera(): void;
}

/** Shows the overview or the 3D view, whose code is loaded when it is first asked for. */
export class Stage {
  readonly element: HTMLElement;
  readonly scenery: Scenery;
  readonly overview: Overview;

  #view3d?: View3d;
  #isLoading3d = false;
  #hasDrawnFrame = false;
  #wasOnPlayer = false;

  constructor(
    private readonly session: WatchSession,
    private readonly status: StatusLine,
    private readonly signal: AbortSignal,
  ) {
    this.scenery = new Scenery(session, signal);
    this.overview = new Overview(session, this.scenery);
    this.element = h("div", { className: "picture" }, this.overview.element);
  }

  /** The overview stands in while the 3D view loads, or has lost its graphics context. */
  get picture(): Picture {
    const wants3d = this.session.view.mode !== "overview";
    return wants3d && this.#view3d?.canDraw ? this.#view3d : this.overview;
  }

  nextMode(): void {
    const { view } = this.session;
    view.mode = VIEW_MODES[(VIEW_MODES.indexOf(view.mode) + 1) % VIEW_MODES.length];
  }

  update(seconds: number): void {
    // Whatever else there is to load waits for the first picture, so that it does not delay it.
    if (this.#hasDrawnFrame) this.scenery.update();
    this.#matchModeToFollowed();
    const needs3d = this.session.view.mode !== "overview" && !this.#view3d;
    if (needs3d && !this.#isLoading3d) void this.#load3d();
    const { picture, overview } = this;
    setShown(overview.element, picture === overview);
    if (this.#view3d) setShown(this.#view3d.element, picture === this.#view3d);
    picture.update(seconds);
    setAttribute(this.element, "aria-busy", this.#isLoading3d);
    if (this.session.sample && !this.#hasDrawnFrame) {
      performance.mark("first-picture");
      this.#hasDrawnFrame = true;
    }
  }

  /**
   * Two modes are views of a player. Choosing one with nobody followed picks a player, and ceasing
   * to follow in one returns to the overview.
   */
  #matchModeToFollowed(): void {
    const { session } = this;
    const { view, sample, actorReader } = session;
    const needsPlayer = view.mode === "first" || view.mode === "follow";
    if (needsPlayer && !session.followed) {
      const players = sample ? [...actorReader.playersIn(sample.frame).values()] : [];
      if (this.#wasOnPlayer) view.mode = "overview";
      else session.followed = players.find(({ place }) => place)?.player;
    }
    this.#wasOnPlayer = needsPlayer && session.followed !== undefined;
  }

  async #load3d(): Promise<void> {
    const { session, scenery, status, signal } = this;
    this.#isLoading3d = true;
    try {
      const { View3d } = await import("../view3d/view3d.js");
      if (signal.aborted) return;
      this.#view3d = new View3d(session, scenery, status, signal);
      this.element.append(this.#view3d.element);
    } catch (error) {
      session.view.mode = "overview";
      status.showMessage(`The 3D view cannot be shown. ${errorSentence(error)}`);
    }
    this.#isLoading3d = false;
  }
}
