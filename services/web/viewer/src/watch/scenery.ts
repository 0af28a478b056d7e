import type { TickRange } from "@reel/decoder";

import { ChangeDetector } from "../dom.js";
import { usualClearance } from "../level/feet.js";
import { Level } from "../level/level.js";
import { type LevelStatus, LevelStore } from "../level/level_store.js";
import type { Kill } from "../match/event_index.js";
import { countUpTo } from "../numbers.js";
import { HeatMapLoader } from "../overview/heat_map_loader.js";
import type { GuessedLevel } from "../overview/heat_map_worker.js";
import type { WatchSession } from "./watch_session.js";

/** What the players stand in: the map's level if the service has it, and otherwise a guess. */
export class Scenery {
  /** For the map that is on the screen. */
  status: LevelStatus = "loading";

  readonly #levels: LevelStore;
  readonly #guessInputs = new ChangeDetector();
  #heatMapLoader?: HeatMapLoader;
  #clearance?: number;
  /** The first ticks of the windows that did not give `#clearance`. */
  readonly #windowsTried = new Set<number>();
  #isEstimating = false;

  constructor(
    private readonly session: WatchSession,
    signal: AbortSignal,
  ) {
    this.#levels = new LevelStore(session.match, signal);
    signal.addEventListener("abort", () => this.#heatMapLoader?.close());
  }

  get level(): Level | undefined {
    return this.status instanceof Level ? this.status : undefined;
  }

  get guess(): GuessedLevel | undefined {
    return this.#heatMapLoader?.heatMap;
  }

  /** How far above their feet the players' positions seem to be, if the game does not say. */
  get estimatedClearance(): number | undefined {
    return this.#clearance;
  }

  /** The height of a player's feet above their position, for a game that does not record it. */
  get usualBottom(): number {
    return -(this.#clearance ?? 0);
  }

  get isEstimatingFeet(): boolean {
    return this.#isEstimating;
  }

  /** Whether there is nothing left to load or work out for the moment on the screen. */
  get isSettled(): boolean {
    if (!this.session.actorReader.hasPositions) return true;
    return this.level ? !this.#isEstimating : (this.#heatMapLoader?.idle ?? false);
  }

  levelOf(kill: Kill): LevelStatus {
    return this.#levels.after(this.session.eventIndex.segments.slice(0, kill.segmentsBefore));
  }

  update(): void {
    const { match, actorReader, eventIndex, sample } = this.session;
    // Until the events have loaded, there is no way to tell which map the match is on.
    if (!sample || !actorReader.hasPositions || !match.metadata.indexLoaded) return;
    this.status = this.#levels.after(eventIndex.segments.filter(({ tick }) => tick <= sample.tick));
    this.#updateGuess(sample.tick);
    this.#isEstimating = this.level !== undefined && !this.#estimateFeet(this.level, sample.tick);
  }

  #updateGuess(tick: number): void {
    const { match, actorReader, eventIndex } = this.session;
    const map = eventIndex.mapAt(tick, match.header.map);
    const isNeeded = this.status === "none" || this.status instanceof Error;
    if (this.#guessInputs.changed(isNeeded, map.from, actorReader.sideView)) {
      this.#heatMapLoader?.close();
      this.#heatMapLoader = isNeeded ? new HeatMapLoader(match, actorReader.sideView) : undefined;
    }
    this.#heatMapLoader?.update(map, tick);
  }

  /** Uses the window that is on the screen. Returns false while that is still being decoded. */
  #estimateFeet(level: Level, tick: number): boolean {
    const { actorReader, frameCache } = this.session;
    if (this.#clearance !== undefined || actorReader.hasRole("bounds.bottom")) return true;
    const window = this.#windowAt(tick);
    if (this.#windowsTried.has(window.from)) return true;
    if (frameCache.at(window.to) === "loading") return false;
    this.#windowsTried.add(window.from);
    this.#clearance = usualClearance(level, window, frameCache, actorReader);
    return true;
  }

  /** Of a live match's open window, this is only the part that has been shown. */
  #windowAt(tick: number): TickRange {
    const { match, playhead } = this.session;
    const { windows, state } = match.metadata;
    const count = countUpTo(windows, tick, (first) => first);
    const last = state === "live" ? tick : playhead.range.to;
    return { from: windows[count - 1], to: count < windows.length ? windows[count] - 1 : last };
  }
}
