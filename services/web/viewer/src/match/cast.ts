import type { Entity, EntityId, Field, Frame, Header } from "@reel/decoder";

/** In metres, as it lies on the screen: from above, or from the side for a game with no y. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** What an entity's roles say of it. */
export interface Actor {
  readonly id: EntityId;
  readonly place?: Point;
  /** Toward the viewer. */
  readonly height: number;
  /** In radians, clockwise on the screen from the right. */
  readonly facing?: number;
  readonly health?: number;
  readonly teleports?: number;
  /** Empty for a thing that is no player. */
  readonly player: string;
  readonly name: string;
  readonly team: string;
}

const FARTHEST = 1e12;

/** Who and what is where, in a game of which nothing is known but its roles. */
export class Cast {
  readonly hasPositions: boolean;
  readonly sideOn: boolean;
  /** Whether positions are blended between ticks. */
  readonly glides: boolean;

  readonly #roles = new Map<string, Field[]>();
  // Frames share the entities that have not changed, so most are read only once.
  readonly #actors = new WeakMap<Entity, Actor>();

  constructor(header: Header) {
    for (const field of header.components.flatMap(({ fields }) => fields)) {
      if (field.role && !field.list)
        this.#roles.set(field.role, [...this.#fields(field.role), field]);
    }
    this.hasPositions = this.#roles.has("position.x");
    this.sideOn = !this.#roles.has("position.y");
    this.glides = this.#fields("position.x").some(({ blend }) => blend === "linear");
  }

  of(entity: Entity): Actor {
    const actor = this.#actors.get(entity) ?? this.#read(entity);
    this.#actors.set(entity, actor);
    return actor;
  }

  find(frame: Frame | undefined, id: EntityId): Actor | undefined {
    const entity = frame?.entities.get(id);
    return entity && this.of(entity);
  }

  /** By player. One that has several entities is the first of them that has a place. */
  playersIn(frame: Frame): Map<string, Actor> {
    const players = new Map<string, Actor>();
    for (const entity of frame.entities.values()) {
      const actor = this.of(entity);
      if (actor.player && !players.get(actor.player)?.place) players.set(actor.player, actor);
    }
    return players;
  }

  #read(entity: Entity): Actor {
    const x = this.#number(entity, "position.x");
    const z = this.#number(entity, "position.z") ?? 0;
    const y = this.sideOn ? z : (this.#number(entity, "position.y") ?? 0);
    const player = this.#label(entity, "player");
    return {
      id: entity.id,
      place: x === undefined ? undefined : { x, y: -y },
      height: this.sideOn ? 0 : z,
      facing: this.#facing(this.#number(entity, "yaw")),
      health: this.#number(entity, "health"),
      teleports: this.#number(entity, "teleports"),
      player,
      name: this.#label(entity, "name") || player,
      team: this.#label(entity, "team"),
    };
  }

  #facing(yaw: number | undefined): number | undefined {
    if (yaw === undefined) return undefined;
    const radians = (-yaw * Math.PI) / 180;
    if (!this.sideOn) return radians;
    return Math.cos(radians) >= 0 ? 0 : Math.PI;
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
