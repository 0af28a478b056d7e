import type { EventIndex, Kill } from "../match/event_index.js";

/** Names one kill of a match. Unlike a `Kill`, it can be known before the events have loaded. */
export type KillId = Pick<Kill, "tick" | "victim">;

export function formatKillId({ tick, victim }: KillId): string {
  return `${tick}-${victim}`;
}

export function parseKillId(text: string): KillId | undefined {
  const parts = /^(\d+)-(.*)$/s.exec(text);
  return parts ? { tick: Number(parts[1]), victim: parts[2] } : undefined;
}

export function findKill({ tick, victim }: KillId, eventIndex: EventIndex): Kill | undefined {
  return eventIndex.killsBetween(tick - 1, tick).find((kill) => kill.victim === victim);
}
