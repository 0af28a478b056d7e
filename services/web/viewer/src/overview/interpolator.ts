import type { Actor, Cast, Point } from "../match/actor_reader.js";
import type { Sample, Timeline } from "../match/frame_cache.js";
import { lerp } from "../numbers.js";
import { apart } from "./area.js";

/** Where an entity is at some moment, which may lie between two frames. */
export interface Pose {
  readonly actor: Actor;
  readonly place: Point;
  readonly facing?: number;
}

/** Follows entities from frame to frame. */
export class Motion {
  constructor(
    private readonly cast: Cast,
    private readonly timeline: Timeline,
    /** A move of more than so many metres is a respawn, and is neither blended nor trailed. */
    private readonly leap: number,
  ) {}

  /** Whether the later is the earlier, moved on in the ordinary way. */
  continues(earlier: Actor, later: Actor): boolean {
    if (earlier.player !== later.player || earlier.teleports !== later.teleports) return false;
    return !!earlier.place && !!later.place && apart(earlier.place, later.place) <= this.leap;
  }

  /** `actor` is of the sample's own frame. One with no place has no pose. */
  poseOf(actor: Actor | undefined, sample: Sample): Pose | undefined {
    if (!actor?.place) return undefined;
    const { place, facing } = actor;
    const next = this.cast.glides ? this.#next(actor, sample) : undefined;
    if (!next?.place) return { actor, place, facing };
    const share = shareOf(sample);
    return {
      actor,
      place: { x: lerp(place.x, next.place.x, share), y: lerp(place.y, next.place.y, share) },
      facing: this.cast.sideOn ? facing : turned(facing, next.facing, share),
    };
  }

  /** The world as a player saw it: earlier by their `view_lag`, if the game records one. */
  seenBy(actor: Actor | undefined, sample: Sample): Sample {
    if (!actor?.viewLag || actor.viewLag < 0) return sample;
    const next = this.cast.lagGlides ? this.#next(actor, sample) : undefined;
    const lag = lerp(actor.viewLag, Math.max(0, next?.viewLag ?? actor.viewLag), shareOf(sample));
    return this.timeline.peek(sample.tick - lag) ?? sample;
  }

  #next(actor: Actor, { next }: Sample): Actor | undefined {
    if (!next || next.born.has(actor.id)) return undefined;
    const later = this.cast.find(next, actor.id);
    return later && this.continues(actor, later) ? later : undefined;
  }
}

/** How far its tick is from its frame to the next, from 0 to 1. */
function shareOf({ tick, frame, next }: Sample): number {
  return next ? (tick - frame.tick) / (next.tick - frame.tick) : 0;
}

/** By the shorter way round. */
function turned(from: number | undefined, to: number | undefined, share: number) {
  if (from === undefined || to === undefined) return from;
  return from + share * Math.atan2(Math.sin(to - from), Math.cos(to - from));
}
