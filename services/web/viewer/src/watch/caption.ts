import { Changes, type Child, fill, h, setShown } from "../dom.js";
import { clock } from "../format.js";
import { iconButton } from "../icons.js";
import type { Identity } from "../match/roster.js";
import { type Clip, clipOf, isKill, isSameClip } from "./clips.js";
import { highlightWords, killWords, playerName } from "./labels.js";
import type { Viewing } from "./watch_session.js";

/** Says which clip is playing, or who is being followed, and gives the way out of it. */
export class Caption {
  readonly element = h("div", { className: "caption", role: "status", hidden: true });
  readonly #changes = new Changes();

  constructor(private readonly viewing: Viewing) {}

  update(): void {
    const { clip, playhead, followed = "", story, roster, match } = this.viewing;
    const identity = roster.has(followed) ? roster.at(followed, playhead.tick) : undefined;
    const looks = identity ? [identity.player, identity.name, roster.colourOf(identity)] : [];
    if (!this.#changes.in(clip, playhead.bookmark, story, match.facts.highlights, ...looks)) return;
    if (clip) fill(this.element, ...this.#clipWords(), ...this.#clipButtons(clip));
    else fill(this.element, ...this.#following(identity), this.#backButton());
    setShown(this.element, this.element.hasChildNodes());
  }

  #clipWords(): Child[] {
    const { clipSubject: subject, roster, match } = this.viewing;
    if (!subject) return [h("b", {}, "Clip")];
    if (isKill(subject)) return [h("b", {}, "Kill cam"), " ", ...killWords(roster, subject)];
    const best = match.facts.highlights?.at(0);
    const isBest = best && isSameClip(clipOf(best), clipOf(subject));
    const kind = h("b", {}, isBest ? "Play of the match" : "Highlight");
    return [kind, " ", ...highlightWords(roster, subject)];
  }

  #clipButtons(clip: Clip): Child[] {
    return [
      iconButton("again", "Play it again", () => this.viewing.playClip(clip)),
      iconButton("close", "Leave the clip", () => this.viewing.leaveClip()),
    ];
  }

  #following(identity: Identity | undefined): Child[] {
    const { viewing } = this;
    if (!identity) return [];
    const stop = iconButton("close", "Stop following", () => (viewing.followed = undefined));
    return [h("b", {}, "Following"), " ", playerName(viewing.roster, identity), stop];
  }

  /** For someone who has played on past the end of a clip. */
  #backButton(): Child {
    const { viewing } = this;
    const { bookmark } = viewing.playhead;
    if (!bookmark) return undefined;
    const label = bookmark.live ? "Go back" : `Back to ${clock(viewing.secondsAt(bookmark.tick))}`;
    return h("button", { className: "button", onclick: () => viewing.leaveClip() }, label);
  }
}
