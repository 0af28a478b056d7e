import { h } from "../dom.js";
import type { Camera, Size } from "./camera.js";
import type { HeatMap } from "./heat_map.js";

/** One colour and one grid cover the whole picture, so that no part of it looks like a wall. */
export const BACKGROUND_COLOUR = "#202636";
const GRID_COLOUR = "#ffffff12";
const HEAT_RGB = [205, 195, 175];
const MAX_HEAT_OPACITY = 0.14;
const RULER_COLOUR = "#8f98b0";
const RULER_MARGIN_PIXELS = 16;
const MIN_GRID_PIXELS = 50;

const images = new WeakMap<HeatMap, HTMLCanvasElement>();

export function paintBackground(
  context: CanvasRenderingContext2D,
  size: Size,
  camera: Camera,
  heatMap: HeatMap | undefined,
): void {
  context.fillStyle = BACKGROUND_COLOUR;
  context.fillRect(0, 0, size.width, size.height);
  if (camera.scale === 0) return;
  if (heatMap) {
    const { left, top, right, bottom } = heatMap.area;
    const from = camera.toScreen({ x: left, y: top });
    const to = camera.toScreen({ x: right, y: bottom });
    context.drawImage(imageOf(heatMap), from.x, from.y, to.x - from.x, to.y - from.y);
  }
  paintGrid(context, size, camera);
}

/** Draws a scale bar that is as long as one square of the grid. */
export function paintRuler(context: CanvasRenderingContext2D, size: Size, camera: Camera): void {
  const metres = gridStep(camera);
  const x = RULER_MARGIN_PIXELS;
  const y = size.height - RULER_MARGIN_PIXELS;
  const length = Math.round(metres * camera.scale);
  context.fillStyle = RULER_COLOUR;
  context.fillRect(x, y, length, 1);
  context.fillRect(x, y - 4, 1, 4);
  context.fillRect(x + length - 1, y - 4, 1, 4);
  context.font = "11px system-ui, sans-serif";
  context.textAlign = "center";
  context.fillText(`${Number(metres.toPrecision(1))} m`, x + length / 2, y - 6);
}

/** Returns the smallest round number of metres that covers at least `MIN_GRID_PIXELS`. */
function gridStep({ scale }: Camera): number {
  const power = 10 ** Math.floor(Math.log10(MIN_GRID_PIXELS / scale));
  const multiple = [1, 2, 5].find((times) => times * power * scale >= MIN_GRID_PIXELS) ?? 10;
  return power * multiple;
}

function paintGrid(context: CanvasRenderingContext2D, size: Size, camera: Camera): void {
  const step = gridStep(camera) * camera.scale;
  const origin = camera.toScreen({ x: 0, y: 0 });
  context.fillStyle = GRID_COLOUR;
  for (let x = origin.x % step; x < size.width; x += step) context.fillRect(x, 0, 1, size.height);
  for (let y = origin.y % step; y < size.height; y += step) context.fillRect(0, y, size.width, 1);
}

/** Returns a cached image with one pixel for each cell. The canvas smooths it as it is enlarged. */
function imageOf(heatMap: HeatMap): HTMLCanvasElement {
  const known = images.get(heatMap);
  if (known) return known;
  const { columns, heat } = heatMap;
  const pixels = new ImageData(columns, heat.length / columns);
  heat.forEach((amount, i) => {
    pixels.data.set(HEAT_RGB, 4 * i);
    pixels.data[4 * i + 3] = 255 * MAX_HEAT_OPACITY * amount;
  });
  const image = h("canvas", { width: pixels.width, height: pixels.height });
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  images.set(heatMap, image);
  return image;
}
