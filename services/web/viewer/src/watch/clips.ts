import type { TickRange } from "@reel/decoder";

import type { Facts, Highlight } from "../match/match.js";
import type { Kill, Story } from "../match/event_index.js";

/** A range of the match: a kill cam, a highlight, or any that a link names. */
export interface Clip {
  readonly ticks: TickRange;
  /** Whom to follow. */
  readonly player?: string;
  /** Tells apart kill cams that have the same ticks and the same killer. */
  readonly victim?: string;
  /** What it is of. A link does not say, and `subjectOf` works it out. */
  readonly subject?: Kill | Highlight;
}

export function killCamOf(kill: Kill, story: Story, facts: Facts): Clip {
  const { killer, victim } = kill;
  return { ticks: story.killCam(kill, facts), player: killer || victim, victim, subject: kill };
}

export function clipOf(highlight: Highlight): Clip {
  return { ticks: highlight.ticks, player: highlight.player, subject: highlight };
}

export function isKill(subject: Clip["subject"]): subject is Kill {
  return subject !== undefined && "victim" in subject;
}

export function isSameClip(a: Clip, b: Clip): boolean {
  return hasSameTicks(a, b) && a.player === b.player && a.victim === b.victim;
}

export function subjectOf(clip: Clip, story: Story, facts: Facts): Clip["subject"] {
  if (clip.subject) return clip.subject;
  const kills = story.killsBetween(clip.ticks.from - 1, clip.ticks.to);
  const candidates = [
    ...kills.map((kill) => killCamOf(kill, story, facts)),
    ...(facts.highlights ?? []).map(clipOf),
  ].filter((candidate) => hasSameTicks(candidate, clip));
  return (candidates.find((candidate) => isSameClip(candidate, clip)) ?? candidates.at(0))?.subject;
}

function hasSameTicks({ ticks: a }: Clip, { ticks: b }: Clip): boolean {
  return a.from === b.from && a.to === b.to;
}
