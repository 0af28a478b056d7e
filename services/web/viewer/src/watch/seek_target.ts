import type { Moment } from "../address.js";
import { formatClock, parseClock } from "../format.js";
import type { Match } from "../match/match.js";

/** The ticks that the times in a URL refer to. */
export interface SeekTarget {
  readonly tick: number;
  /** The last tick, if it is a clip. */
  readonly end?: number;
  /** Why the moment cannot be shown, for now or for good. `tick` is then the best substitute. */
  readonly problem?: string;
}

export function seekTargetOf({ t, to }: Moment, { metadata, header }: Match): SeekTarget {
  const first = metadata.ticks?.from ?? 0;
  const last = metadata.ticks?.to ?? -1;
  const tickAt = (time: string) => first + Math.round(parseClock(time) * header.tickRate);
  const clockAt = (tick: number) => formatClock((tick - first) / header.tickRate);

  const unreadable = [t, to].find((time) => time !== undefined && Number.isNaN(tickAt(time)));
  if (unreadable !== undefined) {
    const problem = `“${unreadable}” is not a time. Write it as 90 or 1:30.`;
    return { tick: first, problem };
  }
  const tick = t === undefined ? first : tickAt(t);
  const end = to === undefined ? undefined : tickAt(to);
  if (end !== undefined && end < tick) return { tick, problem: "The clip ends before it starts." };
  const hasNoTime = t === undefined && to === undefined;
  if (tick <= last || hasNoTime) return { tick, end };
  const problem =
    metadata.state === "complete"
      ? `There is no ${clockAt(tick)}, because the match ends at ${clockAt(last)}.`
      : `${clockAt(tick)} has not been played yet, or a delay still hides it. It will open by itself.`;
  return { tick: last, problem };
}
