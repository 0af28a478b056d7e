export type Child = Node | string | false | undefined;

type Properties<E> = Partial<Omit<E, "style" | "innerHTML" | "outerHTML">>;

/** Makes an element. A string among its children is always text, and never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

// These are called on every frame, and touch the page only if there is something to change.

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string | boolean): void {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

export function setShown(element: HTMLElement, shown: boolean): void {
  if (element.hidden === shown) element.hidden = !shown;
}

/** Tells whether any of some values differs from the last time that it was asked. */
export class Changes {
  #last?: unknown[];

  in(...values: unknown[]): boolean {
    const last = this.#last;
    this.#last = values;
    return last?.length !== values.length || values.some((value, i) => value !== last[i]);
  }
}

export function tinted<E extends HTMLElement>(element: E, colour: string): E {
  element.style.setProperty("--tint", colour);
  return element;
}

/** A canvas whose pixels keep in step with its size on the page, and is drawn on in CSS pixels. */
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

  /** More than two pixels to a CSS pixel cost much, and show little. */
  get density(): number {
    return Math.min(devicePixelRatio, 2);
  }

  begin(): CanvasRenderingContext2D {
    const { element, context, density } = this;
    const [width, height] = [Math.round(this.width * density), Math.round(this.height * density)];
    if (element.width !== width || element.height !== height)
      Object.assign(element, { width, height });
    context.setTransform(density, 0, 0, density, 0, 0);
    return context;
  }
}
