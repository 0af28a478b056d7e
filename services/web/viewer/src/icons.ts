import { h } from "./dom.js";

/** SVG paths, which are stroked in a 24 by 24 box. */
const PATHS = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M7 5.5h3v13H7zM14 5.5h3v13h-3z",
  stepBack: "M17 7v10l-7.5-5zM6.5 7v10",
  stepOn: "M7 7v10l7.5-5zM17.5 7v10",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3a4 4 0 0 0-5.7-5.7l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 19.5h14",
  file: "M13 3.5H6.5v17h12V9zM13 3.5V9h5.5",
  keys: "M3 6.5h18v11H3zM7 10.5h.01M10.3 10.5h.01M13.7 10.5h.01M17 10.5h.01M8 14h8",
  fields: "M5 7h3M12 7h7M5 12h3M12 12h7M5 17h3M12 17h7",
  fullScreen: "M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15",
  zoomIn: "M12 6v12M6 12h12",
  zoomOut: "M6 12h12",
  fit: "M12 3v3M12 18v3M3 12h3M18 12h3M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM12 12h.01",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  again: "M5 5v5h5M5.5 10a7 7 0 1 1 .3 5",
  up: "M6.5 14.5L12 9l5.5 5.5",
  down: "M6.5 9.5L12 15l5.5-5.5",
  left: "M14.5 6.5L9 12l5.5 5.5",
  right: "M9.5 6.5L15 12l-5.5 5.5",
  eye: "M2.5 12S6 5.5 12 5.5s9.5 6.5 9.5 6.5-3.5 6.5-9.5 6.5S2.5 12 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  measure: "M4 4v16h16M7.5 8l3.5 6.5 3.5-3 4.5 5",
  share: "M12 15V4M8 7.5L12 3.5l4 4M8 11H5.5v9h13v-9H16",
  search: "M10.5 4.5a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM15 15l5 5",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGSVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  const path = document.createElementNS(namespace, "path");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}

export function iconButton(name: IconName, label: string, onclick: () => void): HTMLButtonElement {
  const button = h("button", { className: "square", title: label, onclick }, icon(name));
  button.setAttribute("aria-label", label);
  return button;
}
