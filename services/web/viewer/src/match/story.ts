import type { MatchEvent, TickRange } from "@reel/decoder";

import { countThrough } from "../numbers.js";
import type { Facts } from "./match.js";

const KILL_CAM_SECONDS = { before: 8, after: 2 };

export interface Score {
  kills: number;
  deaths: number;
}

/** What a match's indexed events tell: who killed whom, and where rounds and maps begin. */
export class Story {
  readonly kills: readonly MatchEvent[];
  readonly segments: readonly MatchEvent[];

  constructor(
    readonly events: Facts["events"],
    private readonly tickRate: number,
  ) {
    this.kills = events.filter(({ type }) => type === "kill");
    this.segments = events.filter(({ type }) => type === "segment");
  }

  killsThrough(tick: number): number {
    return countThrough(this.kills, tick, (kill) => kill.tick);
  }

  /** Those after `from`, up to and including `to`. */
  killsBetween(from: number, to: number): MatchEvent[] {
    return this.kills.slice(this.killsThrough(from), this.killsThrough(to));
  }

  scoresAt(tick: number): Map<string, Score> {
    const scores = new Map<string, Score>();
    const scoreOf = (player: string) => {
      const score = scores.get(player) ?? { kills: 0, deaths: 0 };
      scores.set(player, score);
      return score;
    };
    for (const kill of this.killsBetween(-1, tick)) {
      if (killerOf(kill)) scoreOf(kill.actor).kills++;
      if (kill.target) scoreOf(kill.target).deaths++;
    }
    return scores;
  }

  /** Like the service's, it crosses no segment or gap. */
  killCam(kill: MatchEvent, { ticks, gaps }: Facts): TickRange {
    let from = Math.max(
      ticks?.from ?? 0,
      kill.tick - Math.round(KILL_CAM_SECONDS.before * this.tickRate),
    );
    let to = kill.tick + Math.round(KILL_CAM_SECONDS.after * this.tickRate);
    const breaks = [...gaps, ...this.segments.map(({ tick }) => ({ from: tick, to: tick - 1 }))];
    for (const stop of breaks) {
      if (stop.to < kill.tick) from = Math.max(from, stop.to + 1);
      else to = Math.min(to, stop.from - 1);
    }
    return { from, to };
  }

  /** The ticks around one that are all played on the same map. */
  mapAround(tick: number, firstMap: string): TickRange {
    let from = 0;
    let map: unknown = firstMap;
    for (const segment of this.segments) {
      const next = segment.data.get("map") ?? map;
      if (next === map) continue;
      if (segment.tick > tick) return { from, to: segment.tick - 1 };
      [from, map] = [segment.tick, next];
    }
    return { from, to: Infinity };
  }
}

/** Empty for a suicide, or a death that was no one's doing. */
export function killerOf({ actor, target }: MatchEvent): string {
  return actor === target ? "" : actor;
}

export function weaponOf(kill: MatchEvent): string {
  const weapon = kill.data.get("weapon");
  return typeof weapon === "string" ? weapon.replaceAll("_", " ") : "";
}
