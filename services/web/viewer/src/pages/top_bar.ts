import { type Child, h } from "../dom.js";

/** Creates the bar at the top of every page. */
export function topBar(...children: Child[]): HTMLElement {
  const logo = h("img", { src: "icon.svg", alt: "", width: 22, height: 22 });
  const home = h(
    "a",
    { className: "home", href: "#", ariaLabel: "All matches" },
    logo,
    h("span", {}, "Reel"),
  );
  return h("header", { className: "bar" }, home, ...children);
}
