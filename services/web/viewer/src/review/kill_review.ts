import { ChangeDetector } from "../dom.js";
import { Level } from "../level/level.js";
import type { LevelStatus } from "../level/level_store.js";
import { Obstacles } from "../level/obstacles.js";
import { ActorReader } from "../match/actor_reader.js";
import type { Kill } from "../match/event_index.js";
import { FrameCache } from "../match/frame_cache.js";
import type { Scenery } from "../watch/scenery.js";
import type { WatchSession } from "../watch/watch_session.js";
import { only, type Report, reportOn } from "./findings.js";
import { type Job, load, measure, type Reading } from "./measure.js";

/** How long measuring may take on each frame. */
const BUDGET_MS = 12;

export interface Outcome extends Report {
  readonly readings: readonly Reading[];
}

/** Measures one kill at a time, a little on each frame, and again if what it relied on changes. */
export class KillReview {
  /** It has its own, so that the user can seek elsewhere without evicting the kill's frames. */
  readonly #frameCache: FrameCache;
  readonly #inputs = new ChangeDetector();
  #job?: Job<Outcome>;
  #outcome?: Outcome;

  constructor(
    private readonly session: WatchSession,
    private readonly scenery: Scenery,
  ) {
    this.#frameCache = new FrameCache(session.match);
  }

  /** Returns undefined until the kill has been measured. */
  outcomeOf(kill: Kill): Outcome | undefined {
    const { scenery } = this;
    const level = scenery.levelOf(kill);
    const obstacles = level instanceof Level ? Obstacles.of(level) : level;
    if (obstacles === "loading" || scenery.isEstimatingFeet) return undefined;
    const { fov } = this.session.view;
    if (this.#inputs.changed(kill.tick, kill.victim, obstacles, fov, scenery.estimatedClearance)) {
      this.#job = this.#review(kill, level, obstacles instanceof Obstacles ? obstacles : undefined);
      this.#outcome = undefined;
    }
    const deadline = performance.now() + BUDGET_MS;
    while (this.#job && !this.#outcome && performance.now() < deadline) {
      const { done, value } = this.#job.next();
      if (done) this.#outcome = value;
      else if (value === "waiting") break;
    }
    return this.#outcome;
  }

  *#review(kill: Kill, level: LevelStatus, walls: Obstacles | undefined): Job<Outcome> {
    const { match, eventIndex, roster, view } = this.session;
    const { usualBottom, estimatedClearance } = this.scenery;
    const { tickRate, axes } = match.header;
    const { fov } = view;
    const killerName = roster.atEvent(kill.killer, kill.tick).name;
    const victimName = roster.atEvent(kill.victim, kill.tick).name;
    if (!kill.killer) {
      const note = `No other player killed ${victimName}, so there is no aim to measure.`;
      return { ...only(note), readings: [] };
    }
    const frameCache = this.#frameCache;
    const atKill = yield* load(frameCache, kill.tick);
    const actorReader = new ActorReader(atKill?.frame.schema ?? match.header, axes);
    const sources = { actorReader, frameCache, eventIndex, tickRate, usualBottom };
    const measurements = yield* measure(kill, { ...sources, metadata: match.metadata, walls, fov });
    const circumstances = { killerName, victimName, tickRate, level, fov, estimatedClearance };
    return { ...reportOn(measurements, circumstances), readings: measurements.readings };
  }
}
