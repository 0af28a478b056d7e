import { ChangeDetector, type Child, h, setChildren, setShown, Surface } from "../dom.js";
import { formatClock } from "../format.js";
import { clamp } from "../numbers.js";
import { type Clip, clipOf } from "./clips.js";
import { highlightLabel, killLabel } from "./labels.js";
import { segmentLabel, segmentTitle } from "./segments.js";
import type { WatchSession } from "./watch_session.js";

/** Highlights are drawn in a lane of this height at the top. Kills are drawn below it. */
const HIGHLIGHT_LANE_PIXELS = 9;
const PICK_PIXELS = 5;
const GOLD = "#ffc247";
const CLIP_COLOUR = "#ffffff22";
const GAP_COLOUR = "#ff6a5e33";
const SEGMENT_COLOUR = "#566180";
// While a player is followed, the marks that do not involve them are dimmed.
const DIMMED_HIGHLIGHT_OPACITY = 0.35;
const DIMMED_KILL_OPACITY = 0.3;
/** Kills are drawn thinner when the timeline has fewer pixels than this for each. */
const CROWDED_PIXELS_PER_KILL = 5;
/** Segments are drawn short when the timeline has fewer pixels than this for each. */
const CROWDED_PIXELS_PER_SEGMENT = 12;
const MIN_NAME_PIXELS = 76;

/** The highlights, kills, segments and gaps along the timeline. A click on one plays it. */
export class TimelineMarks {
  readonly element: HTMLElement;

  readonly #surface = new Surface("marks");
  readonly #names = h("div", { className: "segment-names", ariaHidden: "true", hidden: true });
  readonly #tip = h("div", { className: "tip", hidden: true });
  readonly #inputs = new ChangeDetector();

  constructor(private readonly session: WatchSession) {
    const canvas = this.#surface.element;
    canvas.onpointermove = (event) => this.#hover(event);
    canvas.onpointerleave = () => setShown(this.#tip, false);
    canvas.onclick = (event) => {
      const mark = this.#markAt(event);
      if (mark) session.playClip(mark.clip);
      else session.playhead.seek(this.#tickAt(event.offsetX));
    };
    const lane = h("div", { className: "lane" }, canvas, this.#tip);
    this.element = h("div", {}, this.#names, lane);
  }

  update(): void {
    const { match, eventIndex, roster, followed, playhead } = this.session;
    const { width, height } = this.#surface;
    const { metadata } = match;
    const { clip } = playhead;
    if (!this.#inputs.changed(metadata, eventIndex, roster, followed, clip, width, height)) return;

    const context = this.#surface.begin();
    context.clearRect(0, 0, width, height);
    if (clip) this.#drawSpan(clip.from, clip.to, 0, height, CLIP_COLOUR);
    for (const { from, to } of metadata.gaps) this.#drawSpan(from, to, 0, height, GAP_COLOUR);
    this.#drawSegments();
    this.#nameSegments();
    this.#drawHighlights();
    this.#drawKills();
    context.globalAlpha = 1;
  }

  #drawSegments(): void {
    const { segments } = this.session.eventIndex;
    const { width, height } = this.#surface;
    const isCrowded = segments.length * CROWDED_PIXELS_PER_SEGMENT > width;
    const bottom = isCrowded ? HIGHLIGHT_LANE_PIXELS : height;
    for (const { tick } of segments) this.#drawSpan(tick, tick, 0, bottom, SEGMENT_COLOUR);
  }

  /**
   * Names as many segments as there is room for. It works from the right, so that a short segment
   * gives up its name to a long one that follows it.
   */
  #nameSegments(): void {
    const { segments } = this.session.eventIndex;
    const names: HTMLElement[] = [];
    let right = this.#surface.width;
    for (const segment of [...segments].reverse()) {
      const left = Math.max(0, Math.round(this.#xOf(segment.tick)));
      if (right - left < MIN_NAME_PIXELS) continue;
      const onpointerdown = () => this.session.playhead.seek(segment.tick);
      const name = h("span", { onpointerdown }, segmentTitle(segment));
      name.style.left = `${left}px`;
      name.style.maxWidth = `${right - left}px`;
      names.unshift(name);
      right = left;
    }
    setChildren(this.#names, ...names);
    setShown(this.#names, segments.length > 0);
  }

  #drawHighlights(): void {
    const { match, followed } = this.session;
    for (const { ticks, player } of match.metadata.highlights ?? []) {
      const isRelevant = !followed || player === followed;
      this.#surface.context.globalAlpha = isRelevant ? 1 : DIMMED_HIGHLIGHT_OPACITY;
      this.#drawSpan(ticks.from, ticks.to, 2, HIGHLIGHT_LANE_PIXELS - 3, GOLD);
    }
  }

  #drawKills(): void {
    const { eventIndex, roster, followed } = this.session;
    const { context, width, height } = this.#surface;
    const isCrowded = eventIndex.kills.length * CROWDED_PIXELS_PER_KILL > width;
    const thickness = isCrowded ? 1 : 2;
    for (const kill of eventIndex.kills) {
      const isRelevant = !followed || kill.killer === followed || kill.victim === followed;
      context.globalAlpha = isRelevant ? 1 : DIMMED_KILL_OPACITY;
      context.fillStyle = roster.colourOf(roster.atEvent(kill.killer, kill.tick));
      const x = clamp(Math.round(this.#xOf(kill.tick)) - 1, 0, width - thickness);
      context.fillRect(x, HIGHLIGHT_LANE_PIXELS + 1, thickness, height - HIGHLIGHT_LANE_PIXELS - 2);
    }
  }

  #drawSpan(fromTick: number, toTick: number, top: number, bottom: number, colour: string): void {
    const { context } = this.#surface;
    const left = this.#xOf(fromTick);
    const width = Math.max(1, Math.floor(this.#xOf(toTick) - left) - 1);
    context.fillStyle = colour;
    context.fillRect(Math.round(left), top, width, bottom - top);
  }

  #hover(event: PointerEvent): void {
    const tick = this.#tickAt(event.offsetX);
    const segment = this.session.eventIndex.segmentAt(tick);
    const label = this.#markAt(event)?.label ?? (segment ? segmentLabel(segment) : []);
    setChildren(this.#tip, h("time", {}, formatClock(this.session.secondsAt(tick))), ...label);
    setShown(this.#tip, event.pointerType === "mouse");
    const width = this.#tip.offsetWidth;
    this.#tip.style.left = `${clamp(event.offsetX - width / 2, 0, this.#surface.width - width)}px`;
  }

  #markAt({ offsetX: x, offsetY: y }: MouseEvent): { clip: Clip; label: Child[] } | undefined {
    const { session } = this;
    const tick = this.#tickAt(x);
    const highlight = session.match.metadata.highlights?.find(
      ({ ticks }) => tick >= ticks.from && tick <= ticks.to,
    );
    if (highlight && y < HIGHLIGHT_LANE_PIXELS) {
      return { clip: clipOf(highlight), label: highlightLabel(session.roster, highlight) };
    }
    const kill = session.eventIndex
      .killsBetween(this.#tickAt(x - PICK_PIXELS), this.#tickAt(x + PICK_PIXELS))
      .sort((a, b) => Math.abs(a.tick - tick) - Math.abs(b.tick - tick))
      .at(0);
    return kill && { clip: session.killCam(kill), label: killLabel(session.roster, kill) };
  }

  #xOf(tick: number): number {
    const { from, to } = this.session.playhead.range;
    return ((tick - from) / Math.max(1, to - from)) * this.#surface.width;
  }

  #tickAt(x: number): number {
    const { from, to } = this.session.playhead.range;
    return from + (x / this.#surface.width) * (to - from);
  }
}
