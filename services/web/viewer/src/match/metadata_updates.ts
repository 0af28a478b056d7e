// How the service's answers, and the runs of its live stream, add to the facts of a match.

import type { MatchEvent, RosterEntry, Run } from "@reel/decoder";

import type { EventJson, HighlightJson, Info, RosterJson } from "../api.js";
import type { Facts } from "./match.js";

export const NO_FACTS: Facts = {
  state: "live",
  gaps: [],
  windows: [],
  indexed: false,
  roster: [],
  events: [],
  highlights: [],
};

// An answer may be older than what the stream has brought, so none takes anything away.

export function withInfo(facts: Facts, info: Info, windows: readonly number[]): Facts {
  const { first_tick: from, last_tick: to } = info;
  return {
    ...facts,
    state: info.state,
    ticks:
      from === null || to === null ? facts.ticks : { from, to: Math.max(to, facts.ticks?.to ?? 0) },
    gaps: info.gaps.map((gap) => ({ from: gap.from_tick, to: gap.to_tick })),
    windows: [...new Set([...facts.windows, ...windows])].sort((a, b) => a - b),
    subject: info.tags["reel.subject"],
  };
}

export function withIndex(
  facts: Facts,
  events: readonly EventJson[],
  roster: readonly RosterJson[],
): Facts {
  const listedEvents: MatchEvent[] = events.map(({ tick, type, actor, target, data = {} }) => ({
    tick,
    type,
    actor: actor ?? "",
    target: target ?? "",
    data: new Map(Object.entries(data)),
  }));
  const listedRoster = roster.map(({ tick, ...entry }) => ({ ...entry, since: tick }));
  return {
    ...facts,
    indexed: true,
    events: joined(listedEvents, facts.events),
    roster: joined(listedRoster, facts.roster),
  };
}

export function withHighlights(facts: Facts, highlights: readonly HighlightJson[]): Facts {
  return {
    ...facts,
    highlights: highlights.map(({ player, title, events, from_tick: from, to_tick: to }) => ({
      player,
      title,
      ticks: { from, to },
      eventTick: events.at(0)?.tick ?? from,
    })),
  };
}

export function withRuns(facts: Facts, runs: readonly Run[]): Facts {
  let { ticks, windows } = facts;
  for (const run of runs) {
    if (run.track !== 0 || run.isBaseline) continue;
    ticks = { from: ticks?.from ?? run.ticks.from, to: Math.max(ticks?.to ?? 0, run.ticks.to) };
    if (run.window > (windows.at(-1) ?? -1)) windows = [...windows, run.window];
  }
  const roster = runs.flatMap((run) => run.roster).sort((a, b) => a.since - b.since);
  const events = runs.flatMap((run) => run.events).sort((a, b) => a.tick - b.tick);
  return {
    ...facts,
    ticks,
    windows,
    roster: joined(facts.roster, roster),
    events: joined(facts.events, events),
  };
}

/**
 * What is known, and those of the others that are later than all of it. It is the very same list if
 * there are none, so that what was drawn from it is left alone.
 */
function joined<T extends MatchEvent | RosterEntry>(known: readonly T[], others: readonly T[]) {
  const last = known.at(-1);
  const later = others.filter((other) => !last || tickOf(other) > tickOf(last));
  return later.length > 0 ? [...known, ...later] : known;
}

function tickOf(item: MatchEvent | RosterEntry): number {
  return "tick" in item ? item.tick : item.since;
}
