// Explains why a player whom the picture should show is not in it. A recording of one client's
// view
// has only the players that the client could see, though it has everyone's kills.

import type { Frame } from "@reel/decoder";

import type { Identity } from "../match/roster.js";
import { isKill } from "./clips.js";
import type { WatchSession } from "./watch_session.js";

export function missingPlayersMessage(session: WatchSession): string | undefined {
  const { match, roster, sample, frameCache, followed, clipSubject: subject } = session;
  if (!match.metadata.indexLoaded || !sample) return undefined;
  if (isKill(subject)) {
    // Many games remove dead players, so after the death this checks the tick before it.
    const shown = sample.tick < subject.tick ? sample : frameCache.peek(subject.tick - 1);
    const players = [subject.killer, subject.victim].filter(Boolean);
    const identities = players.map((player) => roster.atEvent(player, subject.tick));
    return shown && describeMissing(session, identities, shown.frame);
  }
  if (!followed) return undefined;
  if (!roster.has(followed)) return `No player in this match has the id “${followed}”.`;
  return describeMissing(session, [roster.at(followed, sample.tick)], sample.frame);
}

function describeMissing({ actorReader }: WatchSession, wanted: readonly Identity[], frame: Frame) {
  const present = actorReader.playersIn(frame);
  const names = wanted
    .filter(({ player }) => !present.get(player)?.position)
    .map(({ name }) => name);
  if (names.length === 0) return undefined;
  const verb = names.length === 1 ? "is" : "are";
  return `${names.join(" and ")} ${verb} not in the recording at this moment.`;
}
