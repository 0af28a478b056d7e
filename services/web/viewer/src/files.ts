// The two ways to open a local file: with a button, or by dropping it on the page.

import type { Address } from "./address.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

export function addressOfFile({ name, size, lastModified }: File): Address {
  return { file: name, stamp: `${size.toString(36)}-${lastModified.toString(36)}` };
}

export function fileButton(open: (file: File) => void): HTMLElement {
  const input = h("input", { type: "file", hidden: true });
  input.onchange = () => {
    const file = input.files?.item(0);
    if (file) open(file);
  };
  const button = h(
    "button",
    { className: "button", onclick: () => input.click() },
    icon("file"),
    "Open a file",
  );
  return h("span", {}, button, input);
}

export function listenForDrops(open: (file: File) => void): void {
  const showDropHint = (shown: boolean) => document.body.classList.toggle("dropping", shown);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showDropHint(true);
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) showDropHint(false);
  });
  addEventListener("drop", (event) => {
    showDropHint(false);
    const file = event.dataTransfer?.files.item(0);
    if (!file) return;
    event.preventDefault();
    open(file);
  });
}
