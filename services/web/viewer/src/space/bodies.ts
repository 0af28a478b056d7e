// Places entities in three dimensions. The 3D view and the reviewer's panel both use this, so what
// is measured is what is shown.

import type { Actor, ActorReader } from "../match/actor_reader.js";
import type { EventIndex } from "../match/event_index.js";
import type { FrameCache, Sample } from "../match/frame_cache.js";
import { lerpAngle } from "../numbers.js";
import { fractionOf, Interpolator } from "../overview/interpolator.js";
import { type Shape, shapeOf } from "./shape.js";
import { type Box, mix, raised, type Vector } from "./vector.js";

/** A longer move from one frame to the next is a respawn, even if no role says so. */
const MAX_STEP_METRES = 5;
/** In a game that records no health, a body that stays where it fell is dead for this long. */
const DEAD_SECONDS = 4;

export interface Placed {
  readonly actor: Actor;
  readonly position: Vector;
}

/** A player at some moment, which may lie between two frames. */
export interface Body extends Placed {
  readonly shape: Shape;
  readonly box: Box;
  readonly eye: Vector;
  /** As in `Angles`. Each is undefined if the game does not record it. */
  readonly yaw?: number;
  readonly pitch?: number;
  readonly dead: boolean;
}

export interface BodySources {
  readonly actorReader: ActorReader;
  readonly frameCache: FrameCache;
  readonly eventIndex: EventIndex;
  readonly tickRate: number;
  /** See `shapeOf`. */
  readonly usualBottom: number;
}

export class Bodies {
  readonly #interpolator: Interpolator;

  constructor(private readonly sources: BodySources) {
    this.#interpolator = new Interpolator(sources.actorReader, sources.frameCache, MAX_STEP_METRES);
  }

  /** Returns the moment at which `viewer` saw everyone else, as the game's rewind finds it. */
  seenBy(viewer: Body | undefined, sample: Sample): Sample {
    return this.#interpolator.seenBy(viewer?.actor, sample);
  }

  /** Whether `later` is `earlier` after an ordinary move, with no teleport or respawn. */
  isContinuous(earlier: Body, later: Body): boolean {
    return this.#interpolator.isContinuous(earlier.actor, later.actor);
  }

  players(sample: Sample): Body[] {
    const present = this.sources.actorReader.playersIn(sample.frame).keys();
    const ids = new Set([...present, ...this.#victimsOn(sample.tick)]);
    return [...ids].flatMap((player) => this.player(player, sample) ?? []);
  }

  /**
   * On the tick of their death a player still stands where they were hit, although the game may
   * already have felled, moved or removed them.
   */
  player(player: string, sample: Sample): Body | undefined {
    const body = this.#recorded(player, sample);
    if (!this.#victimsOn(sample.tick).includes(player)) return body;
    const previous = this.sources.frameCache.peek(sample.tick - 1);
    const before = previous && this.#recorded(player, previous);
    if (!body || !before) return before ?? (body && { ...body, dead: false });
    if (!this.isContinuous(before, body)) return before;
    // Some games shrink a dead player's box at once.
    return { ...body, ...extentsOf(body.position, before.shape), dead: false };
  }

  objects(sample: Sample): Placed[] {
    return this.sources.actorReader.objectsIn(sample.frame).flatMap((actor) => {
      const position = this.#positionBetween(actor, this.#next(actor, sample), sample);
      return position ? { actor, position } : [];
    });
  }

  #recorded(player: string, sample: Sample): Body | undefined {
    const actor = this.sources.actorReader.playersIn(sample.frame).get(player);
    if (!actor) return undefined;
    const next = this.#next(actor, sample);
    const position = this.#positionBetween(actor, next, sample);
    if (!position) return undefined;
    const from = actor.trueView ?? actor;
    const to = next.trueView ?? next;
    const fraction = fractionOf(sample);
    return {
      actor,
      position,
      ...extentsOf(position, shapeOf(actor, this.sources.usualBottom)),
      // In a side view a player flips from left to right, and never faces the depth between.
      yaw: this.sources.actorReader.sideView ? from.yaw : lerpAngle(from.yaw, to.yaw, fraction),
      pitch: lerpAngle(from.pitch, to.pitch, fraction),
      dead: this.#isDead(actor, sample.tick),
    };
  }

  /** Returns the state to blend towards, which is the actor itself if it is not to be blended. */
  #next(actor: Actor, sample: Sample): Actor {
    if (!this.sources.actorReader.interpolatesPosition) return actor;
    return this.#interpolator.inNextFrame(actor, sample) ?? actor;
  }

  #positionBetween(actor: Actor, next: Actor, sample: Sample): Vector | undefined {
    return actor.place && mix(actor.place, next.place ?? actor.place, fractionOf(sample));
  }

  #victimsOn(tick: number): string[] {
    const wholeTick = Math.floor(tick);
    return this.sources.eventIndex.killsBetween(wholeTick - 1, wholeTick).map((k) => k.victim);
  }

  #isDead(actor: Actor, tick: number): boolean {
    if (actor.health !== undefined) return actor.health <= 0;
    const { actorReader, eventIndex, frameCache, tickRate } = this.sources;
    const death = eventIndex
      .killsBetween(tick - DEAD_SECONDS * tickRate, tick)
      .findLast(({ victim }) => victim === actor.player);
    const then = death && frameCache.peek(death.tick - 1);
    const fallen = then && actorReader.find(then.frame, actor.id);
    return fallen !== undefined && this.#interpolator.isContinuous(fallen, actor);
  }
}

function extentsOf(position: Vector, shape: Shape): Pick<Body, "shape" | "box" | "eye"> {
  const { x, y, z } = position;
  const { bottom, top, eye, radius } = shape;
  const min = { x: x - radius, y: y + bottom, z: z - radius };
  const max = { x: x + radius, y: y + top, z: z + radius };
  return { shape, box: { min, max }, eye: raised(position, eye) };
}
