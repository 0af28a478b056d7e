import type { MatchEvent, TickRange } from "@reel/decoder";

import { countUpTo } from "../numbers.js";
import type { MatchMetadata } from "./match.js";

const KILL_CAM_SECONDS = { before: 8, after: 2 };

export interface Kill {
  readonly tick: number;
  /** Empty for a suicide, or for a death that no player caused. */
  readonly killer: string;
  readonly victim: string;
  readonly data: MatchEvent["data"];
  /** How many kills come before it on its own tick. */
  readonly orderInTick: number;
  /** How many segments begin before it. Within one tick, the order of the events decides. */
  readonly segmentsBefore: number;
}

/** The event that starts a round or a map. Its number and name are those that `--segment` takes. */
export interface Segment extends MatchEvent {
  /** It counts from 1. */
  readonly number: number;
  /** Empty if the game gave none. */
  readonly name: string;
  /** Empty if it stays on the map of the segment before. */
  readonly map: string;
}

export interface Score {
  kills: number;
  deaths: number;
}

/** The ticks for which the match stays on one map. */
export interface MapSpan extends TickRange {
  readonly name: string;
}

/** A match's kills, and the segments at which its rounds and maps begin, for look-up by tick. */
export class EventIndex {
  readonly kills: Kill[] = [];
  readonly segments: Segment[] = [];

  constructor(
    readonly events: MatchMetadata["events"],
    private readonly tickRate: number,
  ) {
    for (const event of events) {
      if (event.type === "segment") this.#addSegment(event);
      if (event.type === "kill") this.#addKill(event);
    }
  }

  /** Returns the segment that `tick` is in, unless it comes before the first. */
  segmentAt(tick: number): Segment | undefined {
    const count = countUpTo(this.segments, tick, (segment) => segment.tick);
    return count > 0 ? this.segments[count - 1] : undefined;
  }

  countKillsUpTo(tick: number): number {
    return countUpTo(this.kills, tick, (kill) => kill.tick);
  }

  /** Returns the kills after `from`, up to and including `to`. */
  killsBetween(from: number, to: number): Kill[] {
    return this.kills.slice(this.countKillsUpTo(from), this.countKillsUpTo(to));
  }

  /**
   * Returns the kill's index in `kills`. It may come from an earlier index of the same live match.
   */
  indexOf(kill: Kill): number {
    return this.countKillsUpTo(kill.tick - 1) + kill.orderInTick;
  }

  scoresAt(tick: number): Map<string, Score> {
    const scores = new Map<string, Score>();
    const scoreOf = (player: string) => {
      const score = scores.get(player) ?? { kills: 0, deaths: 0 };
      scores.set(player, score);
      return score;
    };
    for (const { killer, victim } of this.killsBetween(-1, tick)) {
      if (killer) scoreOf(killer).kills++;
      if (victim) scoreOf(victim).deaths++;
    }
    return scores;
  }

  /** As on the service, a kill cam stays within the kill's own segment and crosses no gap. */
  killCam(kill: Kill, { ticks, gaps }: MatchMetadata): TickRange {
    let from = kill.tick - Math.round(KILL_CAM_SECONDS.before * this.tickRate);
    let to = kill.tick + Math.round(KILL_CAM_SECONDS.after * this.tickRate);
    from = Math.max(from, ticks?.from ?? 0);
    if (kill.segmentsBefore > 0) from = Math.max(from, this.segments[kill.segmentsBefore - 1].tick);
    const nextSegment = this.segments.at(kill.segmentsBefore);
    if (nextSegment) to = Math.min(to, Math.max(kill.tick, nextSegment.tick - 1));
    for (const gap of gaps) {
      if (gap.to < kill.tick) from = Math.max(from, gap.to + 1);
      else to = Math.min(to, gap.from - 1);
    }
    return { from, to };
  }

  mapAt(tick: number, firstMap: string): MapSpan {
    let map = { name: firstMap, from: 0, to: Infinity };
    for (const segment of this.segments) {
      const name = segment.map || map.name;
      if (name === map.name) continue;
      if (segment.tick > tick) return { ...map, to: segment.tick - 1 };
      map = { name, from: segment.tick, to: Infinity };
    }
    return map;
  }

  #addSegment(event: MatchEvent): void {
    const number = this.segments.length + 1;
    const name = labelIn(event, "name");
    this.segments.push({ ...event, number, name, map: labelIn(event, "map") });
  }

  #addKill({ tick, actor, target, data }: MatchEvent): void {
    const previous = this.kills.at(-1);
    this.kills.push({
      tick,
      killer: actor === target ? "" : actor,
      victim: target,
      data,
      orderInTick: previous?.tick === tick ? previous.orderInTick + 1 : 0,
      segmentsBefore: this.segments.length,
    });
  }
}

/** A game may give a label as text or as an integer. Anything else counts as no label. */
function labelIn({ data }: MatchEvent, key: string): string {
  const datum = data.get(key);
  const isLabel = typeof datum === "string" || typeof datum === "bigint" || Number.isInteger(datum);
  return isLabel ? String(datum) : "";
}
