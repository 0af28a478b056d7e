// Reads what the browser has actually put on the screen.

import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import type { Point } from "./picture.js";

export type Rgb = readonly [red: number, green: number, blue: number];

/** Returns the square of pixels around a point of the page, from a screenshot. */
export async function pixelsAround(page: Page, { x, y }: Point, side = 2): Promise<Rgb[]> {
  const corner = { x: Math.round(x - side / 2), y: Math.round(y - side / 2) };
  const png = await page.screenshot({ clip: { ...corner, width: side, height: side } });
  return page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      const data = context?.getImageData(0, 0, image.width, image.height).data ?? [];
      return Array.from({ length: data.length / 4 }, (_, i): Rgb => {
        return [data[4 * i], data[4 * i + 1], data[4 * i + 2]];
      });
    },
    [...png],
  );
}

/** Returns the four pixels that meet in the middle of the crosshair. */
export async function underCrosshair(page: Page): Promise<Rgb[]> {
  const box = await page.locator(".crosshair").boundingBox();
  assert.ok(box, "there is no crosshair");
  return pixelsAround(page, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
}

/** Names the channel that clearly outweighs the others in any of the pixels. */
export function hueOf(pixels: readonly Rgb[]): "red" | "green" | "blue" | "grey" {
  const hues = ["red", "green", "blue"] as const;
  const leads = (pixel: Rgb, channel: number) =>
    pixel.every((value, other) => other === channel || pixel[channel] > value + 25);
  return hues.find((_, channel) => pixels.some((pixel) => leads(pixel, channel))) ?? "grey";
}
