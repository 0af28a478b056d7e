// Decodes windows to find where players have been, off the thread that draws.

import { type EntityId, FrameDecoder, type Header, type Run } from "@reel/decoder";

import { type Actor, Cast } from "../match/cast.js";
import { type Ground, groundFrom, type Visit } from "./ground.js";

/** The header comes first, and each window is answered. */
export type SurveyRequest = { header: Header } | { runs: readonly Run[]; wantsGround: boolean };
export type SurveyAnswer = Ground | undefined;

const SAMPLES_A_SECOND = 15;
const MOST_VISITS = 300_000;

class Surveyor {
  readonly #cast: Cast;
  readonly #players: Visit[] = [];
  /** For a game with no players. */
  readonly #things: Visit[] = [];

  constructor(private readonly header: Header) {
    this.#cast = new Cast(header);
  }

  add(runs: readonly Run[]): void {
    const decoder = new FrameDecoder(this.header);
    for (const run of runs) decoder.add(run);
    let due = 0;
    let last = new Map<EntityId, Actor>();
    for (const { tick, entities } of decoder.frames()) {
      if (tick < due) continue;
      due = tick + this.header.tickRate / SAMPLES_A_SECOND;
      const now = new Map([...entities].map(([id, entity]) => [id, this.#cast.of(entity)]));
      for (const [id, actor] of now) this.#visit(actor, last.get(id));
      last = now;
    }
  }

  ground(): Ground | undefined {
    return groundFrom(this.#players.length > 0 ? this.#players : this.#things, this.#cast.sideOn);
  }

  #visit({ place, height, player }: Actor, before?: Actor): void {
    const visits = player ? this.#players : this.#things;
    const from = before?.place;
    if (!place || visits.length >= MOST_VISITS) return;
    if (from?.x === place.x && from.y === place.y) return;
    const walking = this.#cast.sideOn ? from?.y === place.y : before?.height === height;
    visits.push({ ...place, height, walking });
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
