import { h } from "../dom.js";
import type { Level } from "../level/level.js";
import type { Plan, PlanRequest } from "../level/plan.js";
import { clamp } from "../numbers.js";
import type { Area } from "./area.js";
import type { Camera, Size } from "./camera.js";

const VOID_COLOUR = "#11141d";
const WALL_COLOUR = "#c3cbe2";
const WINDOW_COLOUR = "#6fb6e0";
const WALL_PIXELS = 1.5;
/** A plan reaches past the screen to a multiple of this, so that a short pan needs no new one. */
const TILE_PIXELS = 256;
/** Plans are drawn at scales that are powers of this. */
const SCALE_STEP = Math.SQRT2;

interface Drawing {
  readonly key: string;
  readonly area: Area;
  readonly image: HTMLCanvasElement;
  readonly walls: Path2D;
  readonly windows: Path2D;
}

/** The plan of a level under the overview's players. It shows the last until the next is ready. */
export class PlanLayer {
  /** It is replaced whenever there is something new to paint. */
  drawing?: Drawing;

  #wantedKey?: string;
  #isBusy = false;

  constructor(
    readonly level: Level,
    private readonly sideView: boolean,
  ) {}

  /** The whole level, in the overview's coordinates. */
  get area(): Area {
    const { min, max } = this.level.mesh.bounds;
    const [top, bottom] = this.sideView ? [-max.y, -min.y] : [min.z, max.z];
    return { left: min.x, top, right: max.x, bottom };
  }

  get isCurrent(): boolean {
    return this.drawing !== undefined && this.drawing.key === this.#wantedKey;
  }

  /** Asks for a plan of what the camera shows, if the last one does not serve. */
  update(size: Size, camera: Camera, floor: number | undefined): void {
    if (camera.scale === 0) return;
    const request = { ...this.#coverage(size, camera), floor };
    this.#wantedKey = JSON.stringify(request);
    if (!this.isCurrent && !this.#isBusy) void this.#draw(request, this.#wantedKey);
  }

  paint(context: CanvasRenderingContext2D, size: Size, camera: Camera): void {
    context.fillStyle = VOID_COLOUR;
    context.fillRect(0, 0, size.width, size.height);
    if (!this.drawing) return;
    const { area, image, walls, windows } = this.drawing;
    const origin = camera.toScreen({ x: 0, y: 0 });
    context.save();
    context.translate(origin.x, origin.y);
    context.scale(camera.scale, camera.scale);
    context.drawImage(image, area.left, area.top, area.right - area.left, area.bottom - area.top);
    context.lineCap = "square";
    context.lineWidth = WALL_PIXELS / camera.scale;
    context.strokeStyle = WINDOW_COLOUR;
    context.stroke(windows);
    context.strokeStyle = WALL_COLOUR;
    context.stroke(walls);
    context.restore();
  }

  #coverage({ width, height }: Size, camera: Camera): Omit<PlanRequest, "floor"> {
    const pixelsPerMetre = SCALE_STEP ** Math.round(Math.log(camera.scale) / Math.log(SCALE_STEP));
    const tile = TILE_PIXELS / pixelsPerMetre;
    const before = (metres: number) => tile * Math.floor(metres / tile - 0.25);
    const after = (metres: number) => tile * Math.ceil(metres / tile + 0.25);
    const from = camera.toWorld({ x: 0, y: 0 });
    const to = camera.toWorld({ x: width, y: height });
    const { left, top, right, bottom } = this.area;
    const area = {
      left: clamp(before(from.x), left, right),
      top: clamp(before(from.y), top, bottom),
      right: clamp(after(to.x), left, right),
      bottom: clamp(after(to.y), top, bottom),
    };
    return { area, pixelsPerMetre };
  }

  /** If the worker fails, the layer stays busy, and so does not ask it again. */
  async #draw(request: PlanRequest, key: string): Promise<void> {
    this.#isBusy = true;
    const plan = await this.level.drawPlan(request);
    const { area, walls, windows } = plan;
    this.drawing = {
      key,
      area,
      image: imageOf(plan),
      walls: pathOf(walls),
      windows: pathOf(windows),
    };
    this.#isBusy = false;
  }
}

function imageOf({ pixels, width }: Plan): HTMLCanvasElement {
  const data = new ImageData(pixels, width);
  const image = h("canvas", { width, height: data.height });
  image.getContext("2d")?.putImageData(data, 0, 0);
  return image;
}

function pathOf(lines: Float32Array): Path2D {
  const path = new Path2D();
  for (let i = 0; i < lines.length; i += 4) {
    path.moveTo(lines[i], lines[i + 1]);
    path.lineTo(lines[i + 2], lines[i + 3]);
  }
  return path;
}
