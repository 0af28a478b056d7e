import type { Camera, Size } from "./camera.js";
import type { Ground, Outline } from "./ground.js";

export const BACKDROP = "#0e1118";
const GRID = "#161a25";
const TERRACES = ["#1e2433", "#272f42", "#323b52", "#3e4964"];
const EDGE = "#3f4a66";
const LEDGE = "#566180";
const RULER = "#7f88a1";

const paths = new WeakMap<Outline, Path2D>();

export function paintGround(
  context: CanvasRenderingContext2D,
  size: Size,
  camera: Camera,
  ground: Ground | undefined,
): void {
  context.fillStyle = BACKDROP;
  context.fillRect(0, 0, size.width, size.height);
  if (camera.scale === 0) return;
  paintGrid(context, size, camera);
  if (!ground) return;

  const origin = camera.toScreen({ x: 0, y: 0 });
  context.save();
  context.transform(camera.scale, 0, 0, camera.scale, origin.x, origin.y);
  ground.terraces.forEach((outline, level) => {
    context.fillStyle = TERRACES[level];
    context.fill(pathOf(outline), "evenodd");
    if (level > 0) return;
    context.strokeStyle = EDGE;
    context.lineWidth = 1 / context.getTransform().a; // One pixel, which is far the quickest.
    context.stroke(pathOf(outline));
  });
  context.fillStyle = LEDGE;
  context.beginPath();
  for (const { left, top, right, bottom } of ground.ledges) {
    context.roundRect(left, top, right - left, bottom - top, (bottom - top) / 3);
  }
  context.fill();
  context.restore();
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

function pathOf(outline: Outline): Path2D {
  let path = paths.get(outline);
  if (path) return path;
  paths.set(outline, (path = new Path2D()));
  for (const ring of outline) {
    path.moveTo(ring[0], ring[1]);
    for (let i = 2; i < ring.length; i += 2) path.lineTo(ring[i], ring[i + 1]);
    path.closePath();
  }
  return path;
}
