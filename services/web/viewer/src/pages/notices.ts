// The messages that are shown in place of the list or a match.

import { ReelError } from "@reel/decoder";

import { ApiError, isAuthError } from "../api.js";
import { type Child, h } from "../dom.js";
import { errorSentence } from "../format.js";
import { currentToken, saveToken } from "../token.js";

export function notice(title: string, ...children: Child[]): HTMLElement {
  return h("div", { className: "notice" }, h("h1", {}, title), ...children);
}

export function loadingNotice(): HTMLElement {
  return h("div", { className: "notice loading", role: "status" }, h("p", {}, "Loading…"));
}

/** Explains why a request failed, and offers a token form, a link to the list or a retry. */
export function failureNotice(error: unknown, retry: () => void): HTMLElement {
  if (isAuthError(error)) return tokenForm(error, retry);
  const reason = h("p", { role: "alert" }, errorSentence(error));
  if (error instanceof ApiError && error.status === 404) {
    return notice("There is no such match", reason, allMatchesLink());
  }
  const retryButton = h("button", { className: "button", onclick: retry }, "Try again");
  return notice("That could not be loaded", reason, retryButton);
}

export function deadLinkNotice(): HTMLElement {
  const reason = "It has expired, or has been withdrawn. Ask whoever sent it for a new one.";
  return notice("This link no longer works", h("p", { role: "alert" }, reason));
}

function allMatchesLink(): HTMLElement {
  return h("a", { className: "button", href: "#" }, "See all matches");
}

const FILE_TITLES = {
  "not-a-replay": "That is not a replay",
  "newer-version": "That replay needs a newer viewer",
  "unknown-codec": "That replay needs a newer viewer",
  "cut-off": "That replay is cut off",
  damaged: "That replay is damaged",
};

export function fileFailureNotice(name: string, error: unknown): HTMLElement {
  const reason = error instanceof Error ? error.message : String(error);
  return notice(
    error instanceof ReelError ? FILE_TITLES[error.code] : "That file cannot be played",
    h("p", { role: "alert" }, `${name}: ${reason}.`),
    allMatchesLink(),
  );
}

function tokenForm(error: ApiError, retry: () => void): HTMLElement {
  const input = h("input", {
    type: "password",
    ariaLabel: "Token",
    placeholder: "Token",
    required: true,
    autocomplete: "off",
  });
  const onsubmit = (event: SubmitEvent) => {
    event.preventDefault();
    saveToken(input.value);
    retry();
  };
  const submit = h("button", { className: "button primary" }, "Continue");
  const form = h("form", { onsubmit }, input, submit);
  if (currentToken()) {
    return notice("That token was refused", h("p", { role: "alert" }, errorSentence(error)), form);
  }
  const advice = "Ask whoever runs this service for one. It is kept in this tab only.";
  return notice("This needs a token", h("p", { role: "alert" }, advice), form);
}
