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

/** They hold even on a button or a menu, as in a video player. Enter works the button or menu. */
export function listenForKeys(shortcuts: readonly Shortcut[], signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent) => {
    const isInDialog = event.target instanceof Element && event.target.closest("dialog") !== null;
    if (event.ctrlKey || event.metaKey || event.altKey || isInDialog) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.act(shortcut.keys.indexOf(key));
  };
  document.addEventListener("keydown", onKey, { signal });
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
