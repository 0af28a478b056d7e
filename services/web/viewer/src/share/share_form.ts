import type { TickRange } from "@reel/decoder";

import { h } from "../dom.js";
import { formatClock } from "../format.js";
import { seekTargetOf } from "../watch/seek_target.js";
import type { WatchSession } from "../watch/watch_session.js";
import type { LinkRequest } from "./links.js";

const SECONDS_AROUND_PLAYHEAD = 5;
const DEFAULT_TTL = "30d";
const LIFETIMES = [
  ["1h", "1 hour"],
  ["1d", "1 day"],
  ["7d", "7 days"],
  ["30d", "30 days"],
  ["365d", "1 year"],
  ["3650d", "10 years"],
];

/** Asks which moment to share. It starts with what the user is watching. */
export class ShareForm {
  readonly element: HTMLFormElement;
  readonly submit = h("button", { className: "button primary" }, "Make link");

  readonly #from: HTMLInputElement;
  readonly #to: HTMLInputElement;
  readonly #follow: HTMLSelectElement;
  readonly #ttl = h("select", {}, ...LIFETIMES.map(([ttl, title]) => new Option(title, ttl)));

  constructor(
    private readonly session: WatchSession,
    onSubmit: () => void,
  ) {
    const ticks = session.clip?.ticks ?? aroundPlayhead(session);
    this.#from = h("input", { value: exactTime(session, ticks.from), required: true });
    this.#to = h("input", { value: exactTime(session, ticks.to), required: true });
    this.#follow = followMenu(session);
    this.#ttl.value = DEFAULT_TTL;
    const onsubmit = (event: SubmitEvent) => {
      event.preventDefault();
      onSubmit();
    };
    this.element = h(
      "form",
      { onsubmit },
      h("label", { className: "field" }, "From", this.#from),
      h("label", { className: "field" }, "To", this.#to),
      h("label", { className: "field" }, "Follow", this.#follow),
      h("label", { className: "field" }, "Lasts for", this.#ttl),
      this.submit,
    );
  }

  /** Throws if the times are not a range of the match. One that runs past the end stops there. */
  read(): LinkRequest {
    const { match, playhead } = this.session;
    const { tick, end, problem } = seekTargetOf({ t: this.#from.value, to: this.#to.value }, match);
    if (problem !== undefined) throw new Error(problem);
    const ticks = { from: tick, to: Math.min(end ?? tick, playhead.range.to) };
    return { ticks, follow: this.#follow.value || undefined, ttl: this.#ttl.value };
  }
}

/** Formats a tick's time with enough digits that it is read back as the same tick. */
export function exactTime(session: WatchSession, tick: number): string {
  const decimals = Math.max(1, Math.ceil(Math.log10(2 * session.match.header.tickRate)));
  return formatClock(session.secondsAt(tick), decimals).replace(/\.?0*$/, "");
}

function aroundPlayhead({ playhead, match }: WatchSession): TickRange {
  const tick = Math.floor(playhead.tick);
  const reach = Math.round(SECONDS_AROUND_PLAYHEAD * match.header.tickRate);
  const { from, to } = playhead.range;
  return { from: Math.max(from, tick - reach), to: Math.min(to, tick + reach) };
}

function followMenu({ roster, playhead, followed }: WatchSession): HTMLSelectElement {
  const players = roster.players.map((player) => {
    const { name } = roster.at(player, playhead.tick);
    return new Option(name, player, false, player === followed);
  });
  return h("select", {}, new Option("Nobody", ""), ...players);
}
