import type { TickRange } from "@reel/decoder";

import type { EventIndex, Kill } from "../match/event_index.js";
import type { Highlight, MatchMetadata } from "../match/match.js";

/** A range of the match: a kill cam, a highlight, or any that a link names. */
export interface Clip {
  readonly ticks: TickRange;
  /** The id of the player to follow. */
  readonly player?: string;
  /** Tells apart kill cams that have the same ticks and the same killer. */
  readonly victim?: string;
  /**
   * The kill or highlight that the clip shows. A link does not say, so `subjectOf` works it out.
   */
  readonly subject?: Kill | Highlight;
}

export function killCamOf(kill: Kill, eventIndex: EventIndex, metadata: MatchMetadata): Clip {
  const { killer, victim } = kill;
  return {
    ticks: eventIndex.killCam(kill, metadata),
    player: killer || victim,
    victim,
    subject: kill,
  };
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

export function subjectOf(
  clip: Clip,
  eventIndex: EventIndex,
  metadata: MatchMetadata,
): Clip["subject"] {
  if (clip.subject) return clip.subject;
  const kills = eventIndex.killsBetween(clip.ticks.from - 1, clip.ticks.to);
  const candidates = [
    ...kills.map((kill) => killCamOf(kill, eventIndex, metadata)),
    ...(metadata.highlights ?? []).map(clipOf),
  ].filter((candidate) => hasSameTicks(candidate, clip));
  const exact = candidates.find((candidate) => isSameClip(candidate, clip));
  return (exact ?? candidates.at(0))?.subject;
}

function hasSameTicks({ ticks: a }: Clip, { ticks: b }: Clip): boolean {
  return a.from === b.from && a.to === b.to;
}
