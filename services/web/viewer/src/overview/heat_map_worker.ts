// Decodes windows to find where players have been, off the thread that draws.

import { type EntityId, FrameDecoder, type Header, type Run } from "@reel/decoder";

import { type Actor, Cast, type Point } from "../match/actor_reader.js";
import { type Ground, groundFrom } from "./heat_map.js";

/** The header comes first, and each window is answered. */
export type SurveyRequest = { header: Header } | { runs: readonly Run[]; wantsGround: boolean };
export type SurveyAnswer = Ground | undefined;

const SAMPLES_A_SECOND = 15;
const MOST_STEPS = 300_000;

class Surveyor {
  readonly #cast: Cast;
  readonly #players: Point[] = [];
  /** For a game with no players. */
  readonly #things: Point[] = [];

  constructor(private readonly header: Header) {
    this.#cast = new Cast(header);
  }

  add(runs: readonly Run[]): void {
    const decoder = new FrameDecoder(this.header);
    for (const run of runs) decoder.add(run);
    let due = 0;
    let last = new Map<EntityId, Actor>();
    for (const frame of decoder.frames()) {
      if (frame.tick < due) continue;
      due = frame.tick + this.header.tickRate / SAMPLES_A_SECOND;
      const actors = [
        ...this.#cast.playerEntitiesIn(frame).values(),
        ...this.#cast.thingsIn(frame),
      ];
      for (const actor of actors) this.#addStep(actor, last.get(actor.id)?.place);
      last = new Map(actors.map((actor) => [actor.id, actor]));
    }
  }

  ground(): Ground | undefined {
    return groundFrom(this.#players.length > 0 ? this.#players : this.#things, this.#cast.sideOn);
  }

  #addStep({ place, player }: Actor, from: Point | undefined): void {
    const steps = player ? this.#players : this.#things;
    if (!place || steps.length >= MOST_STEPS) return;
    const isStill = from?.x === place.x && from.y === place.y;
    const isInAir = this.#cast.sideOn && from?.y !== place.y;
    if (!isStill && !isInAir) steps.push(place);
  }
}

let surveyor: Surveyor;

onmessage = ({ data }: MessageEvent<SurveyRequest>) => {
  if ("header" in data) {
    surveyor = new Surveyor(data.header);
  } else {
    surveyor.add(data.runs);
    postMessage((data.wantsGround ? surveyor.ground() : undefined) satisfies SurveyAnswer);
  }
};
