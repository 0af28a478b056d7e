// A web worker that decodes windows to find where players have been, so that drawing is not
// held up.

import { type EntityId, type Frame, FrameDecoder, type Header, type Run } from "@reel/decoder";

import { type Actor, ActorReader, type Point } from "../match/actor_reader.js";
import { raised, type Vector } from "../space/vector.js";
import { Footholds } from "./footholds.js";
import { buildHeatMap, type HeatMap } from "./heat_map.js";

/** The first request carries the header and has no response. Each later one gets one response. */
export type HeatMapRequest =
  { header: Header; sideView: boolean } | { runs: readonly Run[]; wantsHeatMap: boolean };
export type HeatMapResponse = GuessedLevel | undefined;

export interface GuessedLevel extends HeatMap {
  /** See `Footholds`. */
  readonly footholds: Float32Array;
}

const SAMPLES_PER_SECOND = 15;
const MAX_POSITIONS = 300_000;

class PositionCollector {
  #actorReader: ActorReader;
  readonly #players: Point[] = [];
  /** Used only for a game with no players. */
  readonly #objects: Point[] = [];
  readonly #footholds = new Footholds();

  constructor(
    private readonly header: Header,
    private readonly sideView: boolean,
  ) {
    this.#actorReader = new ActorReader(header, header.axes);
  }

  add(runs: readonly Run[]): void {
    const decoder = new FrameDecoder(this.header);
    for (const run of runs) decoder.add(run);
    let nextSampleTick = 0;
    let previous = new Map<EntityId, Actor>();
    let beforeThat = previous;
    for (const frame of decoder.frames()) {
      if (frame.tick < nextSampleTick) continue;
      nextSampleTick = frame.tick + this.header.tickRate / SAMPLES_PER_SECOND;
      const actors = this.#actorsIn(frame);
      for (const actor of actors) {
        this.#addPosition(actor, previous.get(actor.id)?.position);
        const [before, feet, after] = [beforeThat.get(actor.id), previous.get(actor.id), actor].map(
          feetOf,
        );
        if (before && feet && after) this.#footholds.add(before, feet, after);
      }
      beforeThat = previous;
      previous = new Map(actors.map((actor) => [actor.id, actor]));
    }
  }

  guess(): GuessedLevel | undefined {
    const positions = this.#players.length > 0 ? this.#players : this.#objects;
    const heatMap = buildHeatMap(positions, this.sideView);
    return heatMap && { ...heatMap, footholds: this.#footholds.toArray() };
  }

  #actorsIn(frame: Frame): Actor[] {
    if (frame.schema !== this.#actorReader.schema) {
      this.#actorReader = new ActorReader(frame.schema, this.header.axes);
    }
    const reader = this.#actorReader;
    // A schema that grows can change the view, and the two views' positions are in different planes.
    if (reader.sideView !== this.sideView) return [];
    return [...reader.playerEntitiesIn(frame).values(), ...reader.objectsIn(frame)];
  }

  #addPosition({ position, player }: Actor, from: Point | undefined): void {
    const positions = player ? this.#players : this.#objects;
    if (!position || positions.length >= MAX_POSITIONS) return;
    const isStill = from?.x === position.x && from.y === position.y;
    const isInAir = this.sideView && from?.y !== position.y;
    if (!isStill && !isInAir) positions.push(position);
  }
}

function feetOf(actor: Actor | undefined): Vector | undefined {
  return actor?.player && actor.place ? raised(actor.place, actor.bottom ?? 0) : undefined;
}

let collector: PositionCollector;

onmessage = ({ data }: MessageEvent<HeatMapRequest>) => {
  if ("header" in data) {
    collector = new PositionCollector(data.header, data.sideView);
  } else {
    collector.add(data.runs);
    const response: HeatMapResponse = data.wantsHeatMap ? collector.guess() : undefined;
    postMessage(response);
  }
};
