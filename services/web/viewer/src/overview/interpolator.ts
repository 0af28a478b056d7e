import type { Actor, ActorReader, Point } from "../match/actor_reader.js";
import type { FrameCache, Sample } from "../match/frame_cache.js";
import { lerp, lerpAngle } from "../numbers.js";
import { distanceBetween } from "./area.js";

/** Where an entity is at some moment, which may lie between two frames. */
export interface Pose {
  readonly actor: Actor;
  readonly position: Point;
  readonly facing?: number;
}

/** Works out where entities are between frames. */
export class Interpolator {
  constructor(
    private readonly actorReader: ActorReader,
    private readonly frameCache: FrameCache,
    /** A longer move than this is a respawn, which is not blended and leaves no trail. */
    private readonly maxMoveMetres: number,
  ) {}

  /** Whether `later` is `earlier` after an ordinary move, with no teleport or respawn. */
  isContinuous(earlier: Actor, later: Actor): boolean {
    if (earlier.player !== later.player || earlier.teleports !== later.teleports) return false;
    const hasRevived = (earlier.health ?? 1) <= 0 && (later.health ?? 0) > 0;
    if (hasRevived || !earlier.position || !later.position) return false;
    return distanceBetween(earlier.position, later.position) <= this.maxMoveMetres;
  }

  /** `actor` must come from `sample.frame`. Returns undefined if it has no position. */
  poseOf(actor: Actor | undefined, sample: Sample): Pose | undefined {
    if (!actor?.position) return undefined;
    const { position, facing } = actor;
    const next = this.actorReader.interpolatesPosition
      ? this.inNextFrame(actor, sample)
      : undefined;
    if (!next?.position) return { actor, position, facing };
    const fraction = fractionOf(sample);
    return {
      actor,
      position: {
        x: lerp(position.x, next.position.x, fraction),
        y: lerp(position.y, next.position.y, fraction),
      },
      facing: this.actorReader.sideView ? facing : lerpAngle(facing, next.facing, fraction),
    };
  }

  /** Returns the world as a player saw it: earlier by their `view_lag`, if the game records one. */
  seenBy(actor: Actor | undefined, sample: Sample): Sample {
    if (!actor?.viewLag || actor.viewLag < 0) return sample;
    const next = this.actorReader.interpolatesViewLag ? this.inNextFrame(actor, sample) : undefined;
    const lag = lerp(
      actor.viewLag,
      Math.max(0, next?.viewLag ?? actor.viewLag),
      fractionOf(sample),
    );
    return this.frameCache.peek(sample.tick - lag) ?? sample;
  }

  /** Returns the actor's next state, unless it ends, teleports or respawns before then. */
  inNextFrame(actor: Actor, { next }: Sample): Actor | undefined {
    if (!next || next.born.has(actor.id)) return undefined;
    const later = this.actorReader.find(next, actor.id);
    return later && this.isContinuous(actor, later) ? later : undefined;
  }
}

/** Returns how far the sample's tick is from its frame to the next, from 0 to 1. */
export function fractionOf({ tick, frame, next }: Sample): number {
  return next ? (tick - frame.tick) / (next.tick - frame.tick) : 0;
}
