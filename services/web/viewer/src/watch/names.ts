// How players, kills and clips are written wherever they are named.

import type { MatchEvent } from "@reel/decoder";

import { hrefOf } from "../address.js";
import { type Child, h, tinted } from "../dom.js";
import { killerOf, weaponOf } from "../match/story.js";
import type { Clip, Viewing } from "./viewing.js";

/** `team` is theirs at the time, where that is known. */
export function playerName({ roster }: Viewing, player: string, team?: string): HTMLElement {
  return tinted(
    h("bdi", { className: "name" }, roster.nameOf(player)),
    roster.colourOf(player, team),
  );
}

export function killWords(viewing: Viewing, kill: MatchEvent): Child[] {
  const frame = viewing.timeline.peek(kill.tick - 1);
  const then = frame && viewing.cast.playersIn(frame);
  const name = (player: string) => playerName(viewing, player, then?.get(player)?.team);
  const killer = killerOf(kill);
  const how = (text: string) => h("span", { className: "how" }, text);
  return killer
    ? [name(killer), " ", how(weaponOf(kill) || "killed"), " ", name(kill.target)]
    : [name(kill.target), " ", how("died")];
}

/** A real link, so that it can be copied or opened in a tab. A plain click plays it here. */
export function clipLink(viewing: Viewing, clip: Clip, ...children: Child[]): HTMLAnchorElement {
  const onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    viewing.playClip(clip);
  };
  return h("a", { href: hrefOf(viewing.addressOf(clip)), onclick }, ...children);
}
