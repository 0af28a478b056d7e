import assert from "node:assert/strict";
import type { TestContext } from "node:test";

import type { BrowserContextOptions, Locator, Page } from "playwright-core";

import { browser } from "./fixture.js";
import { type Picture, readPicture, recordCanvasCalls } from "./picture.js";

/** With no graphics card, the 3D view's cost grows with its pixels. */
export const SMALL = { viewport: { width: 640, height: 400 } };

/** Drives the viewer as a user would, in a browser tab of its own. */
export class Visitor {
  /** Every URL that the page has requested. */
  readonly requests: URL[] = [];

  private constructor(readonly page: Page) {}

  /** The test fails if the page throws, breaks its content policy, or asks another host. */
  static async open(t: TestContext, options: BrowserContextOptions = {}): Promise<Visitor> {
    const context = await browser.newContext({ viewport: { width: 900, height: 600 }, ...options });
    context.setDefaultTimeout(20_000);
    await context.addInitScript(recordCanvasCalls);
    const visitor = new Visitor(await context.newPage());
    const faults: string[] = [];
    context.on("request", (request) => visitor.requests.push(new URL(request.url())));
    visitor.page.on("pageerror", (error) => faults.push(String(error.stack)));
    visitor.page.on("console", (message) => {
      if (/Content.Security.Policy/.test(message.text())) faults.push(message.text());
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
      assert.equal(new Set(visitor.requests.map(({ origin }) => origin)).size, 1);
    });
    return visitor;
  }

  /** Opens a match, and waits for its picture. */
  async watch(url: string): Promise<void> {
    await this.page.goto(url);
    await this.seesPicture();
  }

  async seesPicture(): Promise<void> {
    await this.page.locator(".watch[aria-busy=false]").waitFor();
  }

  /**
   * Returns what is drawn for a paused match, once the heat map and the earlier ticks have loaded.
   */
  async picture(): Promise<Picture> {
    await this.seesPicture();
    await this.page.locator(".overview[aria-busy=false]").waitFor();
    return readPicture(this.page);
  }

  async sees(text: string | RegExp, within = "body"): Promise<void> {
    await this.page.locator(within).filter({ hasText: text }).first().waitFor();
  }

  /** Waits for the paused clock to show a time, such as "0:12.00". */
  async seesTime(time: string): Promise<void> {
    await this.sees(new RegExp(`^${time}$`), ".now");
    await this.seesPicture();
  }

  /** The rows of the scoreboard, as in "Ann 2 0". */
  async scores(): Promise<string[]> {
    const rows = await this.page.locator(".scoreboard button").allInnerTexts();
    return rows.map((row) => row.split(/\s+/).join(" "));
  }

  /** The scoreboard's headings, as in "red 2". */
  async teams(): Promise<string[]> {
    const titles = await this.page.locator(".scoreboard .title").allInnerTexts();
    return titles.map((title) => title.toLowerCase().split(/\s+/).join(" "));
  }

  async copyLink(): Promise<string> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.button("Copy link").click();
    await this.sees("is copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async tick(): Promise<number> {
    return Number(await this.page.getByRole("slider", { name: "Time" }).inputValue());
  }

  async reachesTick(tick: number): Promise<void> {
    await this.page.waitForFunction(
      (least) => Number(document.querySelector<HTMLInputElement>("[type=range]")?.value) >= least,
      tick,
    );
  }

  /** Waits until the picture of a paused match is complete for exactly this tick. */
  async seesTick(tick: number, picture: ".overview" | ".view3d"): Promise<void> {
    await this.page.waitForFunction(
      (wanted) =>
        document.querySelector<HTMLInputElement>("[type=range]")?.valueAsNumber === wanted.tick &&
        document.querySelector(`${wanted.picture}[aria-busy=false]:not([hidden])`),
      { tick, picture },
    );
  }

  /** Waits for a parameter of the address to match, and returns its value. */
  async hasParameter(name: string, pattern: RegExp): Promise<string> {
    const valueIn = ({ hash }: URL) => new URLSearchParams(hash.slice(1)).get(name) ?? "";
    await this.page.waitForURL((url) => pattern.test(valueIn(url)));
    return valueIn(new URL(this.page.url()));
  }

  async hasAddress(fragment: string): Promise<void> {
    await this.page.waitForFunction((wanted) => location.hash === wanted, fragment);
  }

  /**
   * Waits for pixels of exactly this colour, and returns their centre, from 0 to 1 on each axis.
   */
  async findColour(colour: string): Promise<{ x: number; y: number }> {
    const found = await this.page.waitForFunction(
      (wanted) => {
        const canvas = document.querySelector<HTMLCanvasElement>(".overview");
        const image = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
        if (!image) return undefined;
        const pixels = new DataView(image.data.buffer);
        const sum = { x: 0, y: 0, count: 0 };
        for (let i = 0; i < image.width * image.height; i++) {
          if (pixels.getUint32(4 * i) >>> 8 !== wanted) continue;
          sum.x += (i % image.width) / image.width;
          sum.y += i / image.width / image.height;
          sum.count++;
        }
        return sum.count > 50 ? { x: sum.x / sum.count, y: sum.y / sum.count } : undefined;
      },
      Number.parseInt(colour.slice(1), 16),
    );
    const place = await found.jsonValue();
    assert.ok(place);
    return place;
  }

  /** Converts a point in an element, from 0 to 1 on each axis, to the page's x and y. */
  async pointOf(selector: string, { x, y }: { x: number; y: number }): Promise<[number, number]> {
    const box = await this.page.locator(selector).boundingBox();
    assert.ok(box);
    return [box.x + x * box.width, box.y + y * box.height];
  }

  async drop(name: string, bytes: Uint8Array): Promise<void> {
    await this.page.evaluate(
      (file) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(file.bytes)], file.name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      { name, bytes: [...bytes] },
    );
  }
}
