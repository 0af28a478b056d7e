import { ChangeDetector, type Child, h, setChildren, setShown } from "../dom.js";
import { formatClock } from "../format.js";
import { iconButton } from "../icons.js";
import type { Identity } from "../match/roster.js";
import { type Clip, clipOf, isKill, isSameClip } from "./clips.js";
import { highlightLabel, killLabel, playerName } from "./labels.js";
import type { WatchSession } from "./watch_session.js";

/** Names the clip that is playing or the player who is followed, with buttons to stop. */
export class Caption {
  readonly element = h("div", { className: "caption", role: "status", hidden: true });
  readonly #inputs = new ChangeDetector();

  constructor(private readonly session: WatchSession) {}

  update(): void {
    const { clip, playhead, followed = "", eventIndex, roster, match } = this.session;
    const identity = roster.has(followed) ? roster.at(followed, playhead.tick) : undefined;
    const appearance = identity ? [identity.player, identity.name, roster.colourOf(identity)] : [];
    const { highlights } = match.metadata;
    if (!this.#inputs.changed(clip, playhead.bookmark, eventIndex, highlights, ...appearance)) {
      return;
    }
    if (clip) setChildren(this.element, ...this.#clipLabel(), ...this.#clipButtons(clip));
    else setChildren(this.element, ...this.#followingLabel(identity), this.#backButton());
    setShown(this.element, this.element.hasChildNodes());
  }

  #clipLabel(): Child[] {
    const { clipSubject: subject, roster, match } = this.session;
    if (!subject) return [h("b", {}, "Clip")];
    if (isKill(subject)) return [h("b", {}, "Kill cam"), " ", ...killLabel(roster, subject)];
    const best = match.metadata.highlights?.at(0);
    const isBest = best && isSameClip(clipOf(best), clipOf(subject));
    const kind = h("b", {}, isBest ? "Play of the match" : "Highlight");
    return [kind, " ", ...highlightLabel(roster, subject)];
  }

  #clipButtons(clip: Clip): Child[] {
    return [
      iconButton("again", "Play it again", () => this.session.playClip(clip)),
      iconButton("close", "Leave the clip", () => this.session.leaveClip()),
    ];
  }

  #followingLabel(identity: Identity | undefined): Child[] {
    const { session } = this;
    if (!identity) return [];
    const stop = iconButton("close", "Stop following", () => {
      session.followed = undefined;
    });
    return [h("b", {}, "Following"), " ", playerName(session.roster, identity), stop];
  }

  /** Returns a button that goes back to the bookmark, for a user who has played on past a clip. */
  #backButton(): Child {
    const { session } = this;
    const { bookmark } = session.playhead;
    if (!bookmark) return undefined;
    const label = bookmark.live
      ? "Go back"
      : `Back to ${formatClock(session.secondsAt(bookmark.tick))}`;
    return h("button", { className: "button", onclick: () => session.leaveClip() }, label);
  }
}
