// What is shown in place of a list or a match.

import { ReelError } from "@reel/decoder";

import { ApiError, wantsToken } from "../api.js";
import { type Child, h } from "../dom.js";
import { sentence } from "../format.js";
import { currentToken, keepToken } from "../token.js";

export function notice(title: string, ...children: Child[]): HTMLElement {
  return h("div", { className: "notice" }, h("h1", {}, title), ...children);
}

export function loadingNotice(): HTMLElement {
  return h("div", { className: "notice loading", role: "status" }, h("p", {}, "Loading…"));
}

/** Says why the service gave nothing, and offers whatever might help. */
export function failureNotice(error: unknown, retry: () => void): HTMLElement {
  if (wantsToken(error)) return tokenForm(error, retry);
  const missing = error instanceof ApiError && error.status === 404;
  return notice(
    missing ? "There is no such match" : "That could not be loaded",
    h("p", { role: "alert" }, sentence(error)),
    missing
      ? h("a", { className: "button", href: "#" }, "See all matches")
      : h("button", { className: "button", onclick: retry }, "Try again"),
  );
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
    h("a", { className: "button", href: "#" }, "See all matches"),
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
    keepToken(input.value);
    retry();
  };
  const refused = Boolean(currentToken());
  return notice(
    refused ? "That token was refused" : "This needs a token",
    h(
      "p",
      { role: "alert" },
      refused
        ? sentence(error)
        : "Ask whoever runs this service for one. It is kept in this tab only.",
    ),
    h("form", { onsubmit }, input, h("button", { className: "button primary" }, "Continue")),
  );
}
