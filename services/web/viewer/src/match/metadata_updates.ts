// Functions that merge API responses, and the runs of a live stream, into a match's metadata.

import type { MatchEvent, RosterEntry, Run } from "@reel/decoder";

import type { EventJson, HighlightJson, MatchInfo, RosterJson } from "../api.js";
import type { MatchMetadata } from "./match.js";

export const EMPTY_METADATA: MatchMetadata = {
  state: "live",
  gaps: [],
  windows: [],
  indexLoaded: false,
  roster: [],
  events: [],
  highlights: [],
};

// A response may be older than what the stream has delivered, so it never removes anything.

export function withInfo(
  metadata: MatchMetadata,
  info: MatchInfo,
  windows: readonly number[],
): MatchMetadata {
  const { first_tick: from, last_tick: to } = info;
  let { ticks } = metadata;
  if (from !== null && to !== null) ticks = { from, to: Math.max(to, ticks?.to ?? 0) };
  return {
    ...metadata,
    state: info.state,
    ticks,
    gaps: info.gaps.map((gap) => ({ from: gap.from_tick, to: gap.to_tick })),
    windows: [...new Set([...metadata.windows, ...windows])].sort((a, b) => a - b),
    subject: info.tags["reel.subject"],
  };
}

export function withIndex(
  metadata: MatchMetadata,
  events: readonly EventJson[],
  roster: readonly RosterJson[],
): MatchMetadata {
  const listedEvents: MatchEvent[] = events.map(({ tick, type, actor, target, data = {} }) => ({
    tick,
    type,
    actor: actor ?? "",
    target: target ?? "",
    data: new Map(Object.entries(data)),
  }));
  const listedRoster = roster.map(({ tick, ...entry }) => ({ ...entry, since: tick }));
  return {
    ...metadata,
    indexLoaded: true,
    events: appendLater(listedEvents, metadata.events),
    roster: appendLater(listedRoster, metadata.roster),
  };
}

export function withHighlights(
  metadata: MatchMetadata,
  highlights: readonly HighlightJson[],
): MatchMetadata {
  return {
    ...metadata,
    highlights: highlights.map(({ player, title, events, from_tick: from, to_tick: to }) => ({
      player,
      title,
      ticks: { from, to },
      eventTick: events.at(0)?.tick ?? from,
    })),
  };
}

export function withRuns(metadata: MatchMetadata, runs: readonly Run[]): MatchMetadata {
  let { ticks, windows } = metadata;
  for (const run of runs) {
    if (run.track !== 0 || run.isBaseline) continue;
    ticks = { from: ticks?.from ?? run.ticks.from, to: Math.max(ticks?.to ?? 0, run.ticks.to) };
    if (run.window > (windows.at(-1) ?? -1)) windows = [...windows, run.window];
  }
  const roster = runs.flatMap((run) => run.roster).sort((a, b) => a.since - b.since);
  const events = runs.flatMap((run) => run.events).sort((a, b) => a.tick - b.tick);
  return {
    ...metadata,
    ticks,
    windows,
    roster: appendLater(metadata.roster, roster),
    events: appendLater(metadata.events, events),
  };
}

/**
 * Appends those of `others` that are later than everything in `known`. If there are none it returns
 * `known` itself, so that the panels that were drawn from it are not redrawn.
 */
function appendLater<T extends MatchEvent | RosterEntry>(
  known: readonly T[],
  others: readonly T[],
) {
  const last = known.at(-1);
  const later = others.filter((other) => !last || tickOf(other) > tickOf(last));
  return later.length > 0 ? [...known, ...later] : known;
}

function tickOf(item: MatchEvent | RosterEntry): number {
  return "tick" in item ? item.tick : item.since;
}
