import { ChangeDetector, h, setAttribute, setChildren, setShown, setText } from "../dom.js";
import { formatClock } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { SPEEDS } from "../match/playhead.js";
import { TimelineMarks } from "./timeline_marks.js";
import type { WatchSession } from "./watch_session.js";

/** During playback the slider moves in this many steps, since a finer move would not be seen. */
const SLIDER_STEPS = 2000;

/** The timeline, and the buttons that move along it. */
export class Controls {
  readonly element: HTMLElement;

  readonly #marks: TimelineMarks;
  readonly #slider = h("input", { type: "range", ariaLabel: "Time" });
  readonly #playButton: HTMLButtonElement;
  readonly #time = h("time", { className: "now" });
  readonly #length = h("span", { className: "length" });
  readonly #speed = h("select", { ariaLabel: "Speed", title: "Speed" });
  readonly #liveButton = h("button", { className: "live", hidden: true });
  readonly #inputs = {
    playing: new ChangeDetector(),
    speed: new ChangeDetector(),
    slider: new ChangeDetector(),
  };
  /** Set only while the slider is held. Playback returns to this state when it is released. */
  #playingBeforeDrag?: boolean;

  constructor(
    private readonly session: WatchSession,
    ...extras: HTMLElement[]
  ) {
    const { playhead } = session;
    this.#marks = new TimelineMarks(session);
    this.#playButton = iconButton("play", "Play", () => session.togglePlay());
    this.#playButton.classList.add("primary");
    this.#liveButton.onclick = () => playhead.goToEnd();
    setChildren(
      this.#speed,
      ...SPEEDS.map((speed) => h("option", { value: String(speed) }, `${speed}×`)),
    );
    this.#speed.onchange = () => playhead.setSpeed(Number(this.#speed.value));
    this.#slider.oninput = () => playhead.seek(this.#slider.valueAsNumber);
    this.#slider.onpointerdown = () => {
      this.#playingBeforeDrag = playhead.playing;
      playhead.pause();
    };
    const releaseSlider = () => {
      playhead.playing = this.#playingBeforeDrag ?? playhead.playing;
      this.#playingBeforeDrag = undefined;
    };
    this.#slider.onpointerup = releaseSlider;
    this.#slider.onpointercancel = releaseSlider;

    this.element = h(
      "footer",
      { className: "controls" },
      h(
        "div",
        { className: "timeline" },
        h("div", { className: "track" }, this.#marks.element, this.#slider),
        this.#liveButton,
      ),
      h(
        "div",
        { className: "buttons" },
        this.#playButton,
        iconButton("stepBack", "Step back", () => session.step(-1)),
        iconButton("stepOn", "Step forward", () => session.step(1)),
        h("span", { className: "clock" }, this.#time, this.#length),
        this.#speed,
        ...extras,
      ),
    );
  }

  update(): void {
    const { session } = this;
    const { tick, speed, live, stalled, range } = session.playhead;
    const playing = this.#playingBeforeDrag ?? session.playhead.playing;
    this.#marks.update();
    if (this.#inputs.playing.changed(playing)) {
      setChildren(this.#playButton, icon(playing ? "pause" : "play"));
      const label = playing ? "Pause" : "Play";
      this.#playButton.title = label;
      this.#playButton.ariaLabel = label;
    }
    if (this.#inputs.speed.changed(speed)) this.#speed.value = String(speed);
    const decimals = session.playhead.playing ? 0 : 2;
    setText(this.#time, formatClock(session.secondsAt(tick), decimals));
    setText(this.#length, ` / ${formatClock(session.secondsAt(range.to))}`);
    setShown(this.#liveButton, session.match.metadata.state === "live");
    const atEdge = stalled ? "Waiting" : "Live";
    setText(this.#liveButton, live ? atEdge : "Back to live");
    setAttribute(this.#liveButton, "aria-pressed", live && !stalled);
    this.#moveSlider(live ? range.to : tick, playing);
  }

  #moveSlider(tick: number, playing: boolean): void {
    const { from, to } = this.session.playhead.range;
    const fraction = (tick - from) / Math.max(1, to - from);
    const position = playing ? Math.round(fraction * SLIDER_STEPS) : tick;
    if (!this.#inputs.slider.changed(from, to, position)) return;
    Object.assign(this.#slider, { min: from, max: to, value: Math.floor(tick) });
    this.#slider.ariaValueText = formatClock(this.session.secondsAt(tick));
    this.#slider.style.setProperty("--played", String(fraction));
  }
}
