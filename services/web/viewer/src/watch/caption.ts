import { Changes, type Child, fill, h, setShown } from "../dom.js";
import { iconButton } from "../icons.js";
import { killWords, playerName } from "./names.js";
import type { Viewing } from "./viewing.js";

/** Says which clip is playing, or who is being followed, and gives the way out of it. */
export class Caption {
  readonly element = h("div", { className: "caption", role: "status", hidden: true });
  readonly #changes = new Changes();

  constructor(private readonly viewing: Viewing) {}

  update(): void {
    const { viewing } = this;
    const { playhead, followed, story, roster, match } = viewing;
    const { clip } = playhead;
    if (!this.#changes.in(clip, followed, story, roster, match.facts.highlights)) return;
    setShown(this.element, clip !== undefined || followed !== undefined);
    if (clip) {
      fill(
        this.element,
        ...this.#clipWords(),
        iconButton("again", "Play it again", () => playhead.playClip(clip)),
        iconButton("close", "Leave the clip", () => viewing.leaveClip()),
      );
    } else if (followed) {
      const stop = iconButton("close", "Stop following", () => (viewing.followed = undefined));
      fill(this.element, h("b", {}, "Following"), " ", playerName(viewing, followed), stop);
    }
  }

  #clipWords(): Child[] {
    const { viewing } = this;
    const subject = viewing.clipSubject();
    if (!subject) return [h("b", {}, "Clip")];
    if ("type" in subject) return [h("b", {}, "Kill cam"), " ", ...killWords(viewing, subject)];
    const best = subject === viewing.match.facts.highlights?.at(0);
    const title = h("span", { className: "what" }, subject.title);
    const kind = h("b", {}, best ? "Play of the match" : "Highlight");
    return [kind, " ", playerName(viewing, subject.player), " ", title];
  }
}
