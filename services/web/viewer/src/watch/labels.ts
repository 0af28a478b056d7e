// How players, kills and clips are written wherever they are named.

import { hrefOf } from "../address.js";
import { type Child, h, tinted } from "../dom.js";
import type { Highlight } from "../match/match.js";
import type { Identity, Roster } from "../match/roster.js";
import type { Kill } from "../match/event_index.js";
import type { Clip } from "./clips.js";
import type { Viewing } from "./watch_session.js";

export function playerName(roster: Roster, identity: Identity): HTMLElement {
  return tinted(h("bdi", { className: "name" }, identity.name), roster.colourOf(identity));
}

export function killWords(roster: Roster, { tick, killer, victim, data }: Kill): Child[] {
  const name = (player: string) => playerName(roster, roster.atEvent(player, tick));
  const title = Array.from(data, ([key, value]) => `${key}: ${String(value)}`).join("\n");
  const how = (text: string) => h("span", { className: "how", title }, text);
  const weapon = String(data.get("weapon") ?? "").replaceAll("_", " ");
  return killer
    ? [name(killer), " ", how(weapon || "killed"), " ", name(victim)]
    : [name(victim), " ", how("died")];
}

export function highlightWords(roster: Roster, { player, eventTick, title }: Highlight): Child[] {
  const name = playerName(roster, roster.atEvent(player, eventTick));
  return [name, " ", h("span", { className: "what" }, title)];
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
