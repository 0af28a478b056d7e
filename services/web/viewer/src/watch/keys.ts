import { h } from "../dom.js";
import { iconButton } from "../icons.js";

export interface Shortcut {
  /** Values of `KeyboardEvent.key`, with letters in lower case. */
  readonly keys: readonly string[];
  /** How the keys are shown, if not one by one. */
  readonly shown?: string;
  readonly does: string;
  /** Is told which of the keys it was. */
  readonly act: (index: number) => void;
}

const KEY_NAMES = new Map([
  [" ", "Space"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["Escape", "Esc"],
]);

export function listenForKeys(shortcuts: readonly Shortcut[], signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToFocus(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.act(shortcut.keys.indexOf(key));
  };
  document.addEventListener("keydown", onKey, { signal });
}

/** Space plays and pauses even on a button, as in a video player. Enter presses the button. */
function belongsToFocus({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  return target.closest("dialog") !== null || (target.matches("select") && key === " ");
}

export function keysDialog(shortcuts: readonly Shortcut[]): HTMLDialogElement {
  const rows = shortcuts.flatMap(({ keys, shown, does }) => {
    const names = shown ? [shown] : keys.map((key) => KEY_NAMES.get(key) ?? key);
    return [h("dt", {}, ...names.map((name) => h("kbd", {}, name))), h("dd", {}, does)];
  });
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = h(
    "dialog",
    { className: "keys", ariaLabel: "Keys" },
    h("header", {}, h("h2", {}, "Keys"), close),
    h("dl", {}, ...rows),
  );
  return dialog;
}
