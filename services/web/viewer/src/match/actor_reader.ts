import type { Entity, EntityId, Field, Frame, Header } from "@reel/decoder";

/** In metres, as it lies on the screen: from above, or from the side for a game with no y. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** What an entity's roles say of it. Text that it lacks is empty. */
export interface Actor {
  readonly id: EntityId;
  readonly place?: Point;
  /** In radians, clockwise on the screen from the right. */
  readonly facing?: number;
  readonly health?: number;
  readonly teleports?: number;
  /** By how many ticks its player saw the others in the past. */
  readonly viewLag?: number;
  /** Empty for a thing that is no player. */
  readonly player: string;
  readonly name: string;
  readonly team: string;
}

const FARTHEST = 1e12;
const DEGREE = Math.PI / 180;

/** Who and what is where, in a game of which nothing is known but its roles. */
export class Cast {
  readonly hasPositions: boolean;
  readonly sideOn: boolean;
  /** Whether positions are blended between ticks. */
  readonly glides: boolean;
  /** Likewise for `view_lag`. */
  readonly lagGlides: boolean;

  readonly #roles = new Map<string, Field[]>();
  // Frames share the entities that have not changed, so most are read only once.
  readonly #actors = new WeakMap<Entity, Actor>();
  readonly #playerEntities = new WeakMap<Frame, Map<EntityId, Actor>>();

  constructor(header: Header) {
    for (const field of header.components.flatMap(({ fields }) => fields)) {
      if (field.role && !field.list)
        this.#roles.set(field.role, [...this.#fields(field.role), field]);
    }
    this.hasPositions = this.#roles.has("position.x");
    this.sideOn = !this.#roles.has("position.y");
    this.glides = this.#isBlended("position.x");
    this.lagGlides = this.#isBlended("view_lag");
  }

  /** A player may be several entities. The roles that this one lacks come from their others. */
  find(frame: Frame, id: EntityId): Actor | undefined {
    const entity = frame.entities.get(id);
    const actor = entity && this.#actorOf(entity);
    return actor?.player ? this.playerEntitiesIn(frame).get(id) : actor;
  }

  /** The entities that are no player's. */
  thingsIn(frame: Frame): Actor[] {
    return this.#actorsIn(frame).filter(({ player }) => !player);
  }

  /** All the entities that are some player's, as `find` gives them. */
  playerEntitiesIn(frame: Frame): ReadonlyMap<EntityId, Actor> {
    const known = this.#playerEntities.get(frame);
    if (known) return known;
    const parts = this.#actorsIn(frame).filter(({ player }) => player);
    const wholes = new Map<string, Actor>();
    for (const part of parts) {
      wholes.set(part.player, completed(wholes.get(part.player) ?? part, part));
    }
    const entities = new Map(
      parts.map((part) => [part.id, completed(part, wholes.get(part.player) ?? part)]),
    );
    this.#playerEntities.set(frame, entities);
    return entities;
  }

  /** By player. One that has several entities is the first of them that has a place. */
  playersIn(frame: Frame): Map<string, Actor> {
    const players = new Map<string, Actor>();
    for (const actor of this.playerEntitiesIn(frame).values()) {
      if (!players.get(actor.player)?.place) players.set(actor.player, actor);
    }
    return players;
  }

  /** Two entities with one player's id and different names, who are likely two players. */
  sharersOfAnIdIn(frame: Frame): [Actor, Actor] | undefined {
    const firsts = new Map<string, Actor>();
    for (const actor of this.playerEntitiesIn(frame).values()) {
      const first = firsts.get(actor.player) ?? actor;
      if (first.name !== actor.name) return [first, actor];
      firsts.set(actor.player, first);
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
    const x = this.#number(entity, "position.x");
    const y = this.#number(entity, this.sideOn ? "position.z" : "position.y") ?? 0;
    return {
      id: entity.id,
      place: x === undefined ? undefined : { x, y: -y },
      facing: this.#facing(entity),
      health: this.#number(entity, "health"),
      teleports: this.#number(entity, "teleports"),
      viewLag: this.#number(entity, "view_lag"),
      player: this.#label(entity, "player"),
      name: this.#label(entity, "name"),
      team: this.#label(entity, "team"),
    };
  }

  /** From the side, yaw only says left or right, and it is pitch that turns the aim. */
  #facing(entity: Entity): number | undefined {
    const yaw = this.#number(entity, "yaw");
    if (yaw === undefined) return undefined;
    if (!this.sideOn) return -yaw * DEGREE;
    const pitch = (this.#number(entity, "pitch") ?? 0) * DEGREE;
    return Math.cos(yaw * DEGREE) >= 0 ? pitch : Math.PI - pitch;
  }

  #isBlended(role: string): boolean {
    return this.#fields(role).some(({ blend }) => blend === "linear");
  }

  #number(entity: Entity, role: string): number | undefined {
    for (const field of this.#fields(role)) {
      const value = Number(entity.get(field)) * field.scale;
      if (Math.abs(value) < FARTHEST) return value;
    }
    return undefined;
  }

  /** As text, since a game may number its players and teams. */
  #label(entity: Entity, role: string): string {
    for (const field of this.#fields(role)) {
      const value = entity.get(field);
      if (value !== undefined) return String(value);
    }
    return "";
  }

  #fields(role: string): readonly Field[] {
    return this.#roles.get(role) ?? [];
  }
}

/** An entity, with the roles that it lacks taken from another. Its place is its own. */
function completed(actor: Actor, other: Actor): Actor {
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
