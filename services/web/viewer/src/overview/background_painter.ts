import { h } from "../dom.js";
import type { Camera, Size } from "./camera.js";
import type { Ground } from "./heat_map.js";

/** One floor with one grid covers the whole picture, so that no part of it looks solid. */
export const FLOOR = "#202636";
const GRID = "#ffffff12";
const WORN = [205, 195, 175];
const MOST_WORN_OPACITY = 0.14;
const RULER = "#8f98b0";

const images = new WeakMap<Ground, HTMLCanvasElement>();

export function paintGround(
  context: CanvasRenderingContext2D,
  size: Size,
  camera: Camera,
  ground: Ground | undefined,
): void {
  context.fillStyle = FLOOR;
  context.fillRect(0, 0, size.width, size.height);
  if (camera.scale === 0) return;
  if (ground) {
    const { left, top, right, bottom } = ground.area;
    const from = camera.toScreen({ x: left, y: top });
    const to = camera.toScreen({ x: right, y: bottom });
    context.drawImage(imageOf(ground), from.x, from.y, to.x - from.x, to.y - from.y);
  }
  paintGrid(context, size, camera);
}

/** Says how long a square of the grid is. */
export function paintRuler(context: CanvasRenderingContext2D, size: Size, camera: Camera): void {
  const metres = gridStep(camera);
  const [x, y] = [16, size.height - 16];
  const length = Math.round(metres * camera.scale);
  context.fillStyle = RULER;
  context.fillRect(x, y, length, 1);
  context.fillRect(x, y - 4, 1, 4);
  context.fillRect(x + length - 1, y - 4, 1, 4);
  context.font = "11px system-ui, sans-serif";
  context.textAlign = "center";
  context.fillText(`${Number(metres.toPrecision(1))} m`, x + length / 2, y - 6);
}

/** A round number of metres that is at least 50 pixels. */
function gridStep({ scale }: Camera): number {
  const power = 10 ** Math.floor(Math.log10(50 / scale));
  return power * ([1, 2, 5].find((times) => times * power * scale >= 50) ?? 10);
}

function paintGrid(context: CanvasRenderingContext2D, size: Size, camera: Camera): void {
  const step = gridStep(camera) * camera.scale;
  const origin = camera.toScreen({ x: 0, y: 0 });
  context.fillStyle = GRID;
  for (let x = origin.x % step; x < size.width; x += step) context.fillRect(x, 0, 1, size.height);
  for (let y = origin.y % step; y < size.height; y += step) context.fillRect(0, y, size.width, 1);
}

/** A pixel for each cell. The canvas smooths it as it is enlarged. */
function imageOf(ground: Ground): HTMLCanvasElement {
  const known = images.get(ground);
  if (known) return known;
  const { columns, wear } = ground;
  const pixels = new ImageData(columns, wear.length / columns);
  wear.forEach((amount, i) => {
    pixels.data.set(WORN, 4 * i);
    pixels.data[4 * i + 3] = 255 * MOST_WORN_OPACITY * amount;
  });
  const image = h("canvas", { width: pixels.width, height: pixels.height });
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  images.set(ground, image);
  return image;
}
