// Why someone whom the picture is meant to show is not in it. A recording of one client's view has
// only the players that the client could see, though it has everyone's kills.

import type { Frame } from "@reel/decoder";

import type { Identity } from "../match/roster.js";
import { isKill } from "./clips.js";
import type { Viewing } from "./watch_session.js";

export function absenceNote(viewing: Viewing): string | undefined {
  const { match, roster, sample, timeline, followed, clipSubject: subject } = viewing;
  if (!match.facts.indexed || !sample) return undefined;
  if (isKill(subject)) {
    // Many games remove the dead, so from the death on it is the tick before it that counts.
    const shown = sample.tick < subject.tick ? sample : timeline.peek(subject.tick - 1);
    const players = [subject.killer, subject.victim].filter(Boolean);
    const identities = players.map((player) => roster.atEvent(player, subject.tick));
    return shown && noteOnMissing(viewing, identities, shown.frame);
  }
  if (!followed) return undefined;
  if (!roster.has(followed)) return `No player in this match has the id “${followed}”.`;
  return noteOnMissing(viewing, [roster.at(followed, sample.tick)], sample.frame);
}

function noteOnMissing({ cast }: Viewing, wanted: readonly Identity[], frame: Frame) {
  const present = cast.playersIn(frame);
  const names = wanted.filter(({ player }) => !present.get(player)?.place).map(({ name }) => name);
  if (names.length === 0) return undefined;
  const verb = names.length === 1 ? "is" : "are";
  return `${names.join(" and ")} ${verb} not in the recording at this moment.`;
}
