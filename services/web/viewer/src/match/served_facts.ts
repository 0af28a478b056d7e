// How the service's answers, and the runs of its live stream, add to the facts of a match.

import type { MatchEvent, Run } from "@reel/decoder";

import type { EventJson, HighlightJson, Info } from "../api.js";
import { type Facts, latestOf, type Player } from "./match.js";

export const NO_FACTS: Facts = {
  state: "live",
  gaps: [],
  windows: [],
  players: [],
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
    players: updated(facts.players, info.players),
    subject: info.tags["reel.subject"],
  };
}

export function withEvents(facts: Facts, events: readonly EventJson[]): Facts {
  const listed = events.map(({ tick, type, actor, target, data = {} }) => ({
    tick,
    type,
    actor: actor ?? "",
    target: target ?? "",
    data: new Map(Object.entries(data)),
  }));
  return { ...facts, events: joined(listed, facts.events) };
}

export function withHighlights(facts: Facts, highlights: readonly HighlightJson[]): Facts {
  return {
    ...facts,
    highlights: highlights.map(({ player, title, from_tick: from, to_tick: to }) => ({
      player,
      title,
      ticks: { from, to },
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
  const roster = runs.flatMap((run) => run.roster);
  const events = runs.flatMap((run) => run.events).sort((a, b) => a.tick - b.tick);
  return {
    ...facts,
    ticks,
    windows,
    players: updated(facts.players, roster),
    events: joined(facts.events, events),
  };
}

/** The very same list if nothing has changed, so that what was drawn from it is left alone. */
function updated(known: readonly Player[], news: readonly Player[]): readonly Player[] {
  const byId = new Map(known.map((entry) => [entry.player, entry]));
  const isKnown = ({ player, name, team }: Player) =>
    byId.get(player)?.name === name && byId.get(player)?.team === team;
  return news.every(isKnown) ? known : latestOf([...known, ...news]);
}

/** The known events, and those of the others that are later than all of them. */
function joined(known: readonly MatchEvent[], others: readonly MatchEvent[]) {
  const last = known.at(-1)?.tick ?? -1;
  const later = others.filter(({ tick }) => tick > last);
  return later.length > 0 ? [...known, ...later] : known;
}
