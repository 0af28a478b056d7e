// Builds the labels for players, kills and clips, so that they look the same in every panel.

import { hrefOf } from "../address.js";
import { type Child, h, withTint } from "../dom.js";
import type { Kill } from "../match/event_index.js";
import type { Highlight } from "../match/match.js";
import type { Identity, Roster } from "../match/roster.js";
import type { Clip } from "./clips.js";
import type { WatchSession } from "./watch_session.js";

export function playerName(roster: Roster, identity: Identity): HTMLElement {
  return withTint(h("bdi", { className: "name" }, identity.name), roster.colourOf(identity));
}

export function killLabel(roster: Roster, { tick, killer, victim, data }: Kill): Child[] {
  const name = (player: string) => playerName(roster, roster.atEvent(player, tick));
  const title = Array.from(data, ([key, value]) => `${key}: ${String(value)}`).join("\n");
  const how = (text: string) => h("span", { className: "how", title }, text);
  const weapon = String(data.get("weapon") ?? "").replaceAll("_", " ");
  if (!killer) return [name(victim), " ", how("died")];
  return [name(killer), " ", how(weapon || "killed"), " ", name(victim)];
}

export function highlightLabel(roster: Roster, { player, eventTick, title }: Highlight): Child[] {
  const name = playerName(roster, roster.atEvent(player, eventTick));
  return [name, " ", h("span", { className: "what" }, title)];
}

/**
 * Creates a real link, so that it can be copied or opened in a tab. A plain click plays it here.
 */
export function clipLink(
  session: WatchSession,
  clip: Clip,
  ...children: Child[]
): HTMLAnchorElement {
  const onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    session.playClip(clip);
  };
  return h("a", { href: hrefOf(session.addressOf(clip)), onclick }, ...children);
}
