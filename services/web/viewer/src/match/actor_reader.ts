import type { Entity, EntityId, Field, Frame, Header } from "@reel/decoder";

/**
 * A point in the plane of the picture: seen from above, or from the side for a game with no y.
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
  readonly health?: number;
  readonly teleports?: number;
  /** How many ticks behind the server this player saw everyone else. */
  readonly viewLag?: number;
  /** The player's id. It is empty for an object, which is any entity that is not a player. */
  readonly player: string;
  readonly name: string;
  readonly team: string;
}

/** Larger numbers, infinities and NaN are treated as missing. */
const MAX_MAGNITUDE = 1e12;
const DEGREE = Math.PI / 180;

/** Reads actors from frames. It relies only on the schema's roles, so it works for any game. */
export class ActorReader {
  readonly hasPositions: boolean;
  /** Whether the game has no `position.y`, and so is drawn from the side. */
  readonly sideView: boolean;
  /** Whether positions are blended between ticks. */
  readonly interpolatesPosition: boolean;
  /** Whether `view_lag` is blended between ticks. */
  readonly interpolatesViewLag: boolean;

  readonly #fieldsByRole = new Map<string, Field[]>();
  // Frames share the entities that have not changed, so most are read only once.
  readonly #actors = new WeakMap<Entity, Actor>();
  readonly #playerEntities = new WeakMap<Frame, Map<EntityId, Actor>>();

  constructor(header: Header) {
    for (const field of header.components.flatMap(({ fields }) => fields)) {
      if (field.role && !field.list) {
        this.#fieldsByRole.set(field.role, [...this.#fieldsWithRole(field.role), field]);
      }
    }
    this.hasPositions = this.#fieldsByRole.has("position.x");
    this.sideView = !this.#fieldsByRole.has("position.y");
    this.interpolatesPosition = this.#isBlended("position.x");
    this.interpolatesViewLag = this.#isBlended("view_lag");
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
    const x = this.#readNumber(entity, "position.x");
    const y = this.#readNumber(entity, this.sideView ? "position.z" : "position.y") ?? 0;
    return {
      id: entity.id,
      position: x === undefined ? undefined : { x, y: -y },
      facing: this.#readFacing(entity),
      health: this.#readNumber(entity, "health"),
      teleports: this.#readNumber(entity, "teleports"),
      viewLag: this.#readNumber(entity, "view_lag"),
      player: this.#readText(entity, "player"),
      name: this.#readText(entity, "name"),
      team: this.#readText(entity, "team"),
    };
  }

  /** In a side view, yaw only chooses between left and right, and pitch tilts the aim. */
  #readFacing(entity: Entity): number | undefined {
    const yaw = this.#readNumber(entity, "yaw");
    if (yaw === undefined) return undefined;
    if (!this.sideView) return -yaw * DEGREE;
    const pitch = (this.#readNumber(entity, "pitch") ?? 0) * DEGREE;
    return Math.cos(yaw * DEGREE) >= 0 ? pitch : Math.PI - pitch;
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
    health: actor.health ?? other.health,
    teleports: actor.teleports ?? other.teleports,
    viewLag: actor.viewLag ?? other.viewLag,
    name: actor.name || other.name,
    team: actor.team || other.team,
  };
}
