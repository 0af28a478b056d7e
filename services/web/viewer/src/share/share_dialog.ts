// Loaded only when someone shares, since it brings the encoder with it.

import { type Address, hrefOf } from "../address.js";
import { ApiClient, ApiError, isAuthError } from "../api.js";
import { h, setText } from "../dom.js";
import { errorSentence, formatDateTime } from "../format.js";
import { iconButton } from "../icons.js";
import { currentToken } from "../token.js";
import type { WatchSession } from "../watch/watch_session.js";
import { type LinkJson, Links } from "./links.js";
import { exactTime, ShareForm } from "./share_form.js";

const INTRODUCTION =
  "Anyone who has the link can watch this range, with no token. It holds only the public tracks.";
const STILL_LIVE =
  "A live match cannot be shared, because the link would show it with no delay. " +
  "Share it when it is over.";
const NEEDS_ADMIN =
  "Sharing takes an admin's token. If you have one, add &token= and the token to this page's " +
  "address.";

/** Makes a link to a moment of the match, and lists its links to be copied or withdrawn. */
export class ShareDialog {
  readonly element: HTMLDialogElement;

  readonly #links: Links;
  readonly #form: ShareForm;
  readonly #status = h("p", { role: "status" });
  readonly #problem = h("p", { className: "problem", role: "alert" });
  readonly #list = h("ul", { ariaLabel: "Links" });
  #isBusy = false;

  /** Closing the dialog, or aborting `signal`, stops what it is doing. */
  constructor(
    private readonly session: WatchSession,
    match: string,
    signal: AbortSignal,
  ) {
    const work = new AbortController();
    signal.addEventListener("abort", () => work.abort(), { signal: work.signal });
    this.#links = new Links(match, new ApiClient(currentToken(), work.signal));
    this.#form = new ShareForm(session, () => void this.#makeLink());
    const onclose = () => {
      work.abort();
      this.element.remove();
    };
    const close = iconButton("close", "Close", () => this.element.close());
    this.element = h(
      "dialog",
      { className: "share", ariaLabel: "Share a moment", onclose },
      h("header", {}, h("h2", {}, "Share a moment"), close),
      h("p", {}, INTRODUCTION),
      this.#form.element,
      this.#status,
      this.#problem,
      this.#list,
    );
  }

  /** The element must be on the page. Listing the links shows at once if the token will not do. */
  async open(): Promise<void> {
    this.element.showModal();
    if (this.session.match.metadata.state === "live") {
      this.#refuse(STILL_LIVE);
      return;
    }
    try {
      for (const link of await this.#links.list()) this.#list.append(this.#row(link, {}));
    } catch (error) {
      this.#showFailure(error);
    }
  }

  async #makeLink(): Promise<void> {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#report("Cutting the moment…");
    try {
      const link = await this.#links.create(this.#form.read(), this.session.match.metadata.windows);
      const row = this.#row(link, viewOf(this.session, link));
      this.#list.prepend(row);
      row.querySelector("input")?.focus();
      this.#report("The link is ready.");
    } catch (error) {
      this.#showFailure(error);
    }
    this.#isBusy = false;
  }

  #row(link: LinkJson, view: Address): HTMLElement {
    const url = new URL(link.url ?? location.href);
    url.hash = hrefOf({ ...view, link: link.link });
    const field = h("input", { value: url.href, readOnly: true, onfocus: () => field.select() });
    const [from, to] = [link.from_tick, link.to_tick].map((tick) => exactTime(this.session, tick));
    const title = `${from} to ${to}, until ${formatDateTime(link.expires_ms)}`;
    const row: HTMLElement = h(
      "li",
      {},
      h("label", { className: "field" }, title, field),
      h("button", { className: "button", onclick: () => void this.#copy(field) }, "Copy"),
      h(
        "button",
        { className: "button", onclick: () => void this.#withdraw(link, row) },
        "Withdraw",
      ),
    );
    return row;
  }

  async #copy(field: HTMLInputElement): Promise<void> {
    try {
      await navigator.clipboard.writeText(field.value);
      this.#report("The link is copied.");
    } catch {
      // An insecure page has no clipboard, and a secure one may be denied it.
      field.focus();
      this.#report("This page cannot use the clipboard. The link is selected for you to copy.");
    }
  }

  async #withdraw(link: LinkJson, row: HTMLElement): Promise<void> {
    try {
      await this.#links.withdraw(link);
    } catch (error) {
      const isGoneAlready = error instanceof ApiError && error.status === 404;
      if (!isGoneAlready) {
        this.#showFailure(error);
        return;
      }
    }
    row.remove();
    this.#form.submit.focus(); // The button that had the focus is gone.
    this.#report("The link is withdrawn, and no longer works.");
  }

  #report(status: string, problem = ""): void {
    setText(this.#status, status);
    setText(this.#problem, problem);
  }

  #showFailure(error: unknown): void {
    if (isAuthError(error)) this.#refuse(NEEDS_ADMIN);
    else this.#report("", errorSentence(error));
  }

  /** Takes the form away, since nothing that the user could enter would help. */
  #refuse(reason: string): void {
    this.#form.element.hidden = true;
    this.#report("", reason);
  }
}

/** How the sharer is looking at the match: the camera, and the kill under review if it is shared. */
function viewOf({ view, reviewed, permalink }: WatchSession, link: LinkJson): Address {
  const hasKill = reviewed && reviewed.tick >= link.from_tick && reviewed.tick <= link.to_tick;
  return { ...view.address, kill: hasKill ? permalink.kill : undefined };
}
