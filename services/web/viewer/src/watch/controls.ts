import { Changes, fill, h, setAttribute, setShown, setText } from "../dom.js";
import { clock } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { SPEEDS } from "../match/playhead.js";
import { Marks } from "./timeline_marks.js";
import type { Viewing } from "./watch_session.js";

/** The timeline, and the buttons that move along it. */
export class Controls {
  readonly element: HTMLElement;

  readonly #marks: Marks;
  readonly #slider = h("input", { type: "range", ariaLabel: "Time" });
  readonly #play: HTMLButtonElement;
  readonly #time = h("time", { className: "now" });
  readonly #length = h("span", { className: "length" });
  readonly #speed = h("select", { ariaLabel: "Speed", title: "Speed" });
  readonly #live = h("button", { className: "live", hidden: true });
  readonly #changes = { playing: new Changes(), speed: new Changes(), slider: new Changes() };
  /** Set while the slider is held, to whether to play on when it is let go. */
  #resume?: boolean;

  constructor(
    private readonly viewing: Viewing,
    ...extras: HTMLElement[]
  ) {
    const { playhead } = viewing;
    this.#marks = new Marks(viewing);
    this.#play = iconButton("play", "Play", () => viewing.togglePlay());
    this.#play.classList.add("primary");
    this.#live.onclick = () => playhead.goToEnd();
    fill(this.#speed, ...SPEEDS.map((speed) => h("option", { value: String(speed) }, `${speed}×`)));
    this.#speed.onchange = () => playhead.setSpeed(Number(this.#speed.value));
    this.#slider.oninput = () => playhead.seek(this.#slider.valueAsNumber);
    this.#slider.onpointerdown = () => {
      this.#resume = playhead.playing;
      playhead.pause();
    };
    this.#slider.onpointerup = this.#slider.onpointercancel = () => {
      playhead.playing = this.#resume ?? playhead.playing;
      this.#resume = undefined;
    };

    this.element = h(
      "footer",
      { className: "controls" },
      h(
        "div",
        { className: "timeline" },
        h("div", { className: "track" }, this.#marks.element, this.#slider),
        this.#live,
      ),
      h(
        "div",
        { className: "buttons" },
        this.#play,
        iconButton("stepBack", "Step back", () => viewing.step(-1)),
        iconButton("stepOn", "Step forward", () => viewing.step(1)),
        h("span", { className: "clock" }, this.#time, this.#length),
        this.#speed,
        ...extras,
      ),
    );
  }

  update(): void {
    const { viewing } = this;
    const { tick, speed, live, stalled, range } = viewing.playhead;
    const playing = this.#resume ?? viewing.playhead.playing;
    this.#marks.update();
    if (this.#changes.playing.in(playing)) {
      fill(this.#play, icon(playing ? "pause" : "play"));
      this.#play.title = this.#play.ariaLabel = playing ? "Pause" : "Play";
    }
    if (this.#changes.speed.in(speed)) this.#speed.value = String(speed);
    setText(this.#time, clock(viewing.secondsAt(tick), viewing.playhead.playing ? 0 : 2));
    setText(this.#length, ` / ${clock(viewing.secondsAt(range.to))}`);
    setShown(this.#live, viewing.match.facts.state === "live");
    const atEdge = stalled ? "Waiting" : "Live";
    setText(this.#live, live ? atEdge : "Back to live");
    setAttribute(this.#live, "aria-pressed", live && !stalled);
    this.#moveSlider(live ? range.to : tick, playing);
  }

  /** While playing, only when it would be seen to move. */
  #moveSlider(tick: number, playing: boolean): void {
    const { from, to } = this.viewing.playhead.range;
    const share = (tick - from) / Math.max(1, to - from);
    if (!this.#changes.slider.in(from, to, playing ? Math.round(share * 2000) : tick)) return;
    Object.assign(this.#slider, { min: from, max: to, value: Math.floor(tick) });
    this.#slider.ariaValueText = clock(this.viewing.secondsAt(tick));
    this.#slider.style.setProperty("--played", String(share));
  }
}
