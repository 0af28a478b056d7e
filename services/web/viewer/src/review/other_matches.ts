// Finds a player's kills in the matches before and after the one that is open.

import { type ApiClient, ApiError, type EventJson, matchPath, type MatchSummary } from "../api.js";
import type { KillId } from "../watch/kill_id.js";

const PAGE_SIZE = "1000";

export interface KillElsewhere {
  readonly match: string;
  readonly kill: KillId;
}

/**
 * Returns the player's first kill in a later match, or with a `direction` of -1 their last in an
 * earlier one. Matches in which they killed nobody are passed over.
 */
export async function findKillBeyond(
  match: string,
  player: string,
  direction: 1 | -1,
  client: ApiClient,
): Promise<KillElsewhere | undefined> {
  const query = new URLSearchParams({ player, page_size: PAGE_SIZE });
  const { items } = await client.getPages<MatchSummary>(`v1/matches?${query.toString()}`);
  const inOrder = items.map((summary) => summary.match);
  // The service lists the newest first.
  if (direction === 1) inOrder.reverse();
  const here = inOrder.indexOf(match);
  if (here < 0) throw new Error("the service does not list this match among the player's");
  for (const other of inOrder.slice(here + 1)) {
    const kills = await killsBy(player, other, client);
    const kill = kills.at(direction === 1 ? 0 : -1);
    if (kill) return { match: other, kill };
  }
  return undefined;
}

async function killsBy(player: string, match: string, client: ApiClient): Promise<KillId[]> {
  const query = new URLSearchParams({ type: "kill", player, page_size: PAGE_SIZE });
  try {
    const url = `${matchPath(match)}/events?${query.toString()}`;
    const { items } = await client.getPages<EventJson>(url);
    return items
      .filter(({ actor, target }) => actor === player && target !== player)
      .map(({ tick, target }) => ({ tick, victim: target ?? "" }));
  } catch (error) {
    const wasDeleted = error instanceof ApiError && error.status === 404;
    if (wasDeleted) return [];
    throw error;
  }
}
