export type Child = Node | string | false | undefined;

type Properties<E> = Partial<Omit<E, "style" | "innerHTML" | "outerHTML">>;

/** Creates an element. A string among its children is always text, and never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  setChildren(element, ...children);
  return element;
}

export function setChildren(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

// These setters run on every frame, so they touch the DOM only when the value has changed.

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string | boolean): void {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

export function setShown(element: HTMLElement, shown: boolean): void {
  if (element.hidden === shown) element.hidden = !shown;
}

/** Lets code that runs on every frame skip its work while its inputs stay the same. */
export class ChangeDetector {
  #last?: unknown[];

  /** Whether any value differs from the previous call's. The first call returns true. */
  changed(...values: unknown[]): boolean {
    const last = this.#last;
    this.#last = values;
    return last?.length !== values.length || values.some((value, i) => value !== last[i]);
  }
}

/** Sets the `--tint` colour that the style sheets use, and returns the element. */
export function withTint<E extends HTMLElement>(element: E, colour: string): E {
  element.style.setProperty("--tint", colour);
  return element;
}

/** A higher device pixel ratio than this costs much and shows little more. */
const MAX_DENSITY = 2;

/** A canvas whose resolution follows its size on the page. Callers draw in CSS pixels. */
export class Surface {
  readonly element: HTMLCanvasElement;
  readonly context: CanvasRenderingContext2D;
  width = 0;
  height = 0;

  constructor(className: string, settings?: CanvasRenderingContext2DSettings) {
    this.element = h("canvas", { className });
    const context = this.element.getContext("2d", settings);
    if (!context) throw new Error("This browser cannot draw on a canvas.");
    this.context = context;
    new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.height = contentRect.height;
    }).observe(this.element);
  }

  /** Canvas pixels per CSS pixel. */
  get density(): number {
    return Math.min(devicePixelRatio, MAX_DENSITY);
  }

  /** Resizes the canvas if necessary and returns its context. Call this before each repaint. */
  begin(): CanvasRenderingContext2D {
    const { element, context, density } = this;
    const width = Math.round(this.width * density);
    const height = Math.round(this.height * density);
    if (element.width !== width || element.height !== height) {
      element.width = width;
      element.height = height;
    }
    context.setTransform(density, 0, 0, density, 0, 0);
    return context;
  }
}
