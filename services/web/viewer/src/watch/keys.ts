import { h } from "../dom.js";
import { iconButton } from "../icons.js";

export interface Shortcut {
  /** Values of `KeyboardEvent.key`, with letters in lower case. */
  readonly keys: readonly string[];
  /** The text for these keys in the help dialog. By default they are listed one by one. */
  readonly shown?: string;
  readonly description: string;
  /** Receives the index in `keys` of the key that was pressed. */
  readonly action: (index: number) => void;
}

const KEY_NAMES = new Map([
  [" ", "Space"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["Escape", "Esc"],
  ["PageDown", "PgDn"],
  ["PageUp", "PgUp"],
]);

/**
 * As in a video player, shortcuts work even when a button or menu has the focus. Enter operates
 * those.
 */
export function listenForKeys(shortcuts: readonly Shortcut[], signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent) => {
    const isInDialog = event.target instanceof Element && event.target.closest("dialog") !== null;
    if (event.ctrlKey || event.metaKey || event.altKey || isInDialog) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.action(shortcut.keys.indexOf(key));
  };
  document.addEventListener("keydown", onKey, { signal });
}

export function keysDialog(shortcuts: readonly Omit<Shortcut, "action">[]): HTMLDialogElement {
  const rows = shortcuts.flatMap(({ keys, shown, description }) => {
    const names = shown ? [shown] : keys.map((key) => KEY_NAMES.get(key) ?? key);
    return [h("dt", {}, ...names.map((name) => h("kbd", {}, name))), h("dd", {}, description)];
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
