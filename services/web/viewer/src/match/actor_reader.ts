import type { Axes, Entity, EntityId, Field, Frame, Schema } from "@reel/decoder";

import { DEGREE, type Vector } from "../space/vector.js";
import { MapAxes, type MapAxis } from "./map_axes.js";

/**
 * A point in the plane of the picture: seen from above, or from the side for a game with no depth.
 * World positions are in metres. As on the screen, y grows downwards.
 */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The values of an entity's fields that have roles. Missing text is the empty string. */
export interface Actor {
  readonly id: EntityId;
  readonly position?: Point;
  /** In radians, clockwise on the screen from the right. */
  readonly facing?: number;
  /** The position in three dimensions. A coordinate that the game does not record is 0. */
  readonly place?: Vector;
  /** This and `pitch` are as in `Angles`. */
  readonly yaw?: number;
  readonly pitch?: number;
  /** The angles of the entity that has the eye, which may be more exact than the body's. */
  readonly trueView?: { readonly yaw: number; readonly pitch: number };
  /** This and the next three are as in `Shape`. */
  readonly eyeHeight?: number;
  readonly bottom?: number;
  readonly top?: number;
  readonly radius?: number;
  readonly health?: number;
  readonly teleports?: number;
  /** How many ticks behind the server this player saw everyone else. */
  readonly viewLag?: number;
  readonly score?: number;
  /** If the entity is an area, such as smoke, its radius in metres. */
  readonly area?: number;
  /** If the entity is an objective, or its player carries one, what that is called. */
  readonly objective: string;
  /** The player's id. It is empty for an object, which is any entity that is not a player. */
  readonly player: string;
  readonly name: string;
  readonly team: string;
}

/** Larger numbers, infinities and NaN are treated as missing. */
const MAX_MAGNITUDE = 1e12;

/**
 * Reads actors from frames. It relies only on the schema's roles, so it works for any game. It can
 * read any frame of the match, but sees only the fields that its own schema has.
 */
export class ActorReader {
  readonly mapAxes: MapAxes;
  readonly hasPositions: boolean;
  /** Whether the game has no position along the map's y, and so is drawn from the side. */
  readonly sideView: boolean;
  /** Whether positions are blended between ticks. */
  readonly interpolatesPosition: boolean;
  /** Whether `view_lag` is blended between ticks. */
  readonly interpolatesViewLag: boolean;

  readonly #fieldsByRole = new Map<string, Field[]>();
  // Frames share the entities that have not changed, so most are read only once.
  readonly #actors = new WeakMap<Entity, Actor>();
  readonly #playerEntities = new WeakMap<Frame, Map<EntityId, Actor>>();

  constructor(
    readonly schema: Schema,
    axes: Axes,
  ) {
    for (const field of schema.components.flatMap(({ fields }) => fields)) {
      if (field.role && !field.list) {
        this.#fieldsByRole.set(field.role, [...this.#fieldsWithRole(field.role), field]);
      }
    }
    this.mapAxes = new MapAxes(axes);
    this.hasPositions = this.#fieldsByRole.has(this.mapAxes.x.role);
    this.sideView = !this.#fieldsByRole.has(this.mapAxes.y.role);
    this.interpolatesPosition = this.#isBlended(this.mapAxes.x.role);
    this.interpolatesViewLag = this.#isBlended("view_lag");
  }

  hasRole(role: string): boolean {
    return this.#fieldsByRole.has(role);
  }

  /**
   * A player may be several entities. Roles that this entity lacks come from the player's others.
   */
  find(frame: Frame, id: EntityId): Actor | undefined {
    const entity = frame.entities.get(id);
    const actor = entity && this.#actorOf(entity);
    return actor?.player ? this.playerEntitiesIn(frame).get(id) : actor;
  }

  /** Returns the entities that belong to no player. */
  objectsIn(frame: Frame): Actor[] {
    return this.#actorsIn(frame).filter(({ player }) => !player);
  }

  /** Returns every entity that belongs to a player, with missing roles filled in as by `find`. */
  playerEntitiesIn(frame: Frame): ReadonlyMap<EntityId, Actor> {
    const known = this.#playerEntities.get(frame);
    if (known) return known;
    const parts = this.#actorsIn(frame).filter(({ player }) => player);
    const mergedByPlayer = new Map<string, Actor>();
    for (const part of parts) {
      const merged = mergedByPlayer.get(part.player) ?? part;
      mergedByPlayer.set(part.player, withMissingRoles(merged, part));
    }
    const entities = new Map<EntityId, Actor>();
    for (const part of parts) {
      const merged = mergedByPlayer.get(part.player) ?? part;
      entities.set(part.id, withMissingRoles(part, merged));
    }
    this.#playerEntities.set(frame, entities);
    return entities;
  }

  /**
   * Returns one actor for each player id: the first of the player's entities that has a position.
   */
  playersIn(frame: Frame): Map<string, Actor> {
    const players = new Map<string, Actor>();
    for (const actor of this.playerEntitiesIn(frame).values()) {
      if (!players.get(actor.player)?.position) players.set(actor.player, actor);
    }
    return players;
  }

  /**
   * Finds two entities with the same player id but different names. They are probably two players.
   */
  findIdConflict(frame: Frame): [Actor, Actor] | undefined {
    const firstByPlayer = new Map<string, Actor>();
    for (const actor of this.playerEntitiesIn(frame).values()) {
      const first = firstByPlayer.get(actor.player) ?? actor;
      if (first.name !== actor.name) return [first, actor];
      firstByPlayer.set(actor.player, first);
    }
    return undefined;
  }

  #actorsIn(frame: Frame): Actor[] {
    return Array.from(frame.entities.values(), (entity) => this.#actorOf(entity));
  }

  #actorOf(entity: Entity): Actor {
    const actor = this.#actors.get(entity) ?? this.#read(entity);
    this.#actors.set(entity, actor);
    return actor;
  }

  #read(entity: Entity): Actor {
    const place = this.#readPlace(entity);
    const { yaw, pitch } = this.#readAngles(entity);
    const eyeHeight = this.#readNumber(entity, "eye_height");
    const hasTrueView = eyeHeight !== undefined && yaw !== undefined && pitch !== undefined;
    return {
      id: entity.id,
      position: place && { x: place.x, y: this.sideView ? -place.y : place.z },
      facing: yaw === undefined ? undefined : this.#facingOf(yaw, pitch ?? 0),
      place,
      yaw,
      pitch,
      trueView: hasTrueView ? { yaw, pitch } : undefined,
      eyeHeight,
      bottom: this.#readNumber(entity, "bounds.bottom"),
      top: this.#readNumber(entity, "bounds.top"),
      radius: this.#readNumber(entity, "bounds.radius"),
      health: this.#readNumber(entity, "health"),
      teleports: this.#readNumber(entity, "teleports"),
      viewLag: this.#readNumber(entity, "view_lag"),
      score: this.#readNumber(entity, "score"),
      area: this.#readNumber(entity, "area"),
      objective: this.#readText(entity, "objective"),
      player: this.#readText(entity, "player"),
      name: this.#readText(entity, "name"),
      team: this.#readText(entity, "team"),
    };
  }

  #readPlace(entity: Entity): Vector | undefined {
    const { mapAxes } = this;
    const x = this.#readCoordinate(entity, mapAxes.x);
    if (x === undefined) return undefined;
    const height = this.#readCoordinate(entity, mapAxes.z) ?? 0;
    const upTheMap = this.#readCoordinate(entity, mapAxes.y) ?? 0;
    return { x, y: height, z: -upTheMap };
  }

  #readCoordinate(entity: Entity, { role, sign }: MapAxis): number | undefined {
    const value = this.#readNumber(entity, role);
    return value === undefined ? undefined : sign * value;
  }

  #readAngles(entity: Entity): Pick<Actor, "yaw" | "pitch"> {
    const yaw = this.#readNumber(entity, "yaw");
    const pitch = this.#readNumber(entity, "pitch");
    return {
      yaw: yaw === undefined ? undefined : this.mapAxes.yaw(yaw) * DEGREE,
      pitch: pitch === undefined ? undefined : -this.mapAxes.pitch(pitch) * DEGREE,
    };
  }

  /** In a side view, yaw only chooses between left and right, and pitch tilts the aim. */
  #facingOf(yaw: number, pitch: number): number {
    if (!this.sideView) return -yaw;
    return Math.cos(yaw) >= 0 ? -pitch : Math.PI + pitch;
  }

  #isBlended(role: string): boolean {
    return this.#fieldsWithRole(role).some(({ blend }) => blend === "linear");
  }

  #readNumber(entity: Entity, role: string): number | undefined {
    for (const field of this.#fieldsWithRole(role)) {
      const value = Number(entity.get(field)) * field.scale;
      if (Math.abs(value) < MAX_MAGNITUDE) return value;
    }
    return undefined;
  }

  /** Converts the value to a string, since a game may number its players and teams. */
  #readText(entity: Entity, role: string): string {
    for (const field of this.#fieldsWithRole(role)) {
      const value = entity.get(field);
      if (value !== undefined) return String(value);
    }
    return "";
  }

  #fieldsWithRole(role: string): readonly Field[] {
    return this.#fieldsByRole.get(role) ?? [];
  }
}

/** Returns `actor` with its missing roles taken from `other`. The position is never taken. */
function withMissingRoles(actor: Actor, other: Actor): Actor {
  if (actor === other) return actor;
  return {
    ...actor,
    facing: actor.facing ?? other.facing,
    yaw: actor.yaw ?? other.yaw,
    pitch: actor.pitch ?? other.pitch,
    trueView: actor.trueView ?? other.trueView,
    eyeHeight: actor.eyeHeight ?? other.eyeHeight,
    bottom: actor.bottom ?? other.bottom,
    top: actor.top ?? other.top,
    radius: actor.radius ?? other.radius,
    health: actor.health ?? other.health,
    teleports: actor.teleports ?? other.teleports,
    viewLag: actor.viewLag ?? other.viewLag,
    score: actor.score ?? other.score,
    objective: actor.objective || other.objective,
    name: actor.name || other.name,
    team: actor.team || other.team,
  };
}
