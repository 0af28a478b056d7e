import type { Moment } from "../address.js";
import { clock, parseClock } from "../format.js";
import type { Match } from "../match/match.js";

/** Where the times in an address lead. */
export interface Destination {
  readonly tick: number;
  /** The last tick, if it is a clip. */
  readonly end?: number;
  /** Why it cannot be shown, for now or for good. `tick` is then the best that there is. */
  readonly problem?: string;
}

export function destinationOf({ t, to }: Moment, { facts, header }: Match): Destination {
  const first = facts.ticks?.from ?? 0;
  const last = facts.ticks?.to ?? -1;
  const tickAt = (time: string) => first + Math.round(parseClock(time) * header.tickRate);
  const clockAt = (tick: number) => clock((tick - first) / header.tickRate);

  const unreadable = [t, to].find((time) => time !== undefined && Number.isNaN(tickAt(time)));
  if (unreadable !== undefined) {
    const problem = `“${unreadable}” is not a time. Write it as 90 or 1:30.`;
    return { tick: first, problem };
  }
  const tick = t === undefined ? first : tickAt(t);
  const end = to === undefined ? undefined : tickAt(to);
  if (end !== undefined && end < tick) return { tick, problem: "The clip ends before it starts." };
  if (tick <= last || (t === undefined && to === undefined)) return { tick, end };
  const problem =
    facts.state === "complete"
      ? `There is no ${clockAt(tick)}, because the match ends at ${clockAt(last)}.`
      : `${clockAt(tick)} has not been played yet, or a delay still hides it. It will open by itself.`;
  return { tick: last, problem };
}
