import { Changes, type Child, fill, h, setShown, Surface } from "../dom.js";
import { clock } from "../format.js";
import { clamp } from "../numbers.js";
import { type Clip, clipOf } from "./clips.js";
import { highlightWords, killWords } from "./labels.js";
import type { Viewing } from "./watch_session.js";

const HIGHLIGHT_LANE = 9; // Pixels from the top. Kills are below it.
const REACH = 5;
const GOLD = "#ffc247";

/** The highlights, kills, segments and gaps along the timeline. A click on one plays it. */
export class Marks {
  readonly element: HTMLElement;

  readonly #surface = new Surface("marks");
  readonly #tip = h("div", { className: "tip", hidden: true });
  readonly #changes = new Changes();

  constructor(private readonly viewing: Viewing) {
    const canvas = this.#surface.element;
    canvas.onpointermove = (event) => this.#hover(event);
    canvas.onpointerleave = () => setShown(this.#tip, false);
    canvas.onclick = (event) => {
      const mark = this.#markAt(event);
      if (mark) viewing.playClip(mark.clip);
      else viewing.playhead.seek(this.#tickAt(event.offsetX));
    };
    this.element = h("div", { className: "lane" }, canvas, this.#tip);
  }

  update(): void {
    const { match, story, roster, followed, playhead } = this.viewing;
    const { width, height } = this.#surface;
    if (!this.#changes.in(match.facts, story, roster, followed, playhead.clip, width, height))
      return;
    const context = this.#surface.begin();
    context.clearRect(0, 0, width, height);
    const span = (from: number, to: number, top: number, bottom: number, colour: string) => {
      context.fillStyle = colour;
      context.fillRect(
        Math.round(this.#xOf(from)),
        top,
        Math.max(1, Math.floor(this.#xOf(to) - this.#xOf(from)) - 1),
        bottom - top,
      );
    };

    if (playhead.clip) span(playhead.clip.from, playhead.clip.to, 0, height, "#ffffff22");
    for (const { from, to } of match.facts.gaps) span(from, to, 0, height, "#ff6a5e33");
    for (const { tick } of story.segments) span(tick, tick, 0, height, "#566180");
    for (const { ticks, player } of match.facts.highlights ?? []) {
      context.globalAlpha = !followed || player === followed ? 1 : 0.35;
      span(ticks.from, ticks.to, 2, HIGHLIGHT_LANE - 3, GOLD);
    }
    const thickness = story.kills.length * 5 > width ? 1 : 2;
    for (const kill of story.kills) {
      context.globalAlpha =
        !followed || kill.killer === followed || kill.victim === followed ? 1 : 0.3;
      context.fillStyle = roster.colourOf(roster.atEvent(kill.killer, kill.tick));
      const x = clamp(Math.round(this.#xOf(kill.tick)) - 1, 0, width - thickness);
      context.fillRect(x, HIGHLIGHT_LANE + 1, thickness, height - HIGHLIGHT_LANE - 2);
    }
    context.globalAlpha = 1;
  }

  #hover(event: PointerEvent): void {
    const mark = this.#markAt(event);
    const time = clock(this.viewing.secondsAt(this.#tickAt(event.offsetX)));
    fill(this.#tip, h("time", {}, time), ...(mark?.words ?? []));
    setShown(this.#tip, event.pointerType === "mouse");
    const width = this.#tip.offsetWidth;
    this.#tip.style.left = `${clamp(event.offsetX - width / 2, 0, this.#surface.width - width)}px`;
  }

  #markAt({ offsetX: x, offsetY: y }: MouseEvent): { clip: Clip; words: Child[] } | undefined {
    const { viewing } = this;
    const tick = this.#tickAt(x);
    const play = viewing.match.facts.highlights?.find(
      ({ ticks }) => tick >= ticks.from && tick <= ticks.to,
    );
    if (play && y < HIGHLIGHT_LANE)
      return { clip: clipOf(play), words: highlightWords(viewing.roster, play) };
    const kill = viewing.story
      .killsBetween(this.#tickAt(x - REACH), this.#tickAt(x + REACH))
      .sort((a, b) => Math.abs(a.tick - tick) - Math.abs(b.tick - tick))
      .at(0);
    return kill && { clip: viewing.killCam(kill), words: killWords(viewing.roster, kill) };
  }

  #xOf(tick: number): number {
    const { from, to } = this.viewing.playhead.range;
    return ((tick - from) / Math.max(1, to - from)) * this.#surface.width;
  }

  #tickAt(x: number): number {
    const { from, to } = this.viewing.playhead.range;
    return from + (x / this.#surface.width) * (to - from);
  }
}
