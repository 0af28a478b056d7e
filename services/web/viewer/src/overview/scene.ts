// Builds the list of what to draw at a tick. It depends on the frames alone, so a moment looks the
// same whether the user reached it by playing, by seeking or by a link.

import type { Frame } from "@reel/decoder";

import type { Actor, Point } from "../match/actor_reader.js";
import type { Kill } from "../match/event_index.js";
import type { Sample } from "../match/frame_cache.js";
import type { Identity } from "../match/roster.js";
import type { WatchSession } from "../watch/watch_session.js";
import { distanceBetween } from "./area.js";
import { Interpolator, type Pose } from "./interpolator.js";

const TRAIL_SECONDS = 1.2;
const TRAIL_POINTS = 15;
const OBJECT_TRAIL_POINTS = 3;
const MAX_OBJECTS = 5000;
/** A player who drops out of the recording fades from this opacity to 0. */
const FADE_START_OPACITY = 0.5;
export const KILL_MARK_SECONDS = 4;

export interface Figure extends Pose {
  /** Its recent positions, latest first. It is empty for a figure that is not moving. */
  readonly trail: readonly Point[];
}

export interface PlayerFigure extends Figure {
  readonly name: string;
  readonly colour: string;
  readonly dead: boolean;
  /** It is 1, except for a player who has dropped out of the recording and is fading away. */
  readonly opacity: number;
}

/** An area, or an objective. If `actor` is a player, the objective is one that they carry. */
export interface Marker extends Pose {
  /** An area may have none. */
  readonly label: string;
  /** Its team's colour, if it has a team. */
  readonly colour?: string;
  readonly opacity: number;
}

export interface AreaMarker extends Marker {
  readonly radiusMetres: number;
}

/** A recent kill. The killer or the victim is absent if the recording did not have them then. */
export interface KillMark {
  readonly kill: Kill;
  /** The time since the kill. */
  readonly seconds: number;
  /** The victim's colour. */
  readonly colour: string;
  readonly killer?: Pose;
  /** Where the killer saw the victim, whoever is being followed, since that is where they aimed. */
  readonly victim?: Pose;
}

export interface Scene {
  readonly players: readonly PlayerFigure[];
  readonly objects: readonly Figure[];
  readonly areas: readonly AreaMarker[];
  readonly objectives: readonly Marker[];
  readonly kills: readonly KillMark[];
  /** Whether all but the followed player are drawn in the past, as that player saw them. */
  readonly lagged: boolean;
  /** If `lagged`, where the server had those players. */
  readonly ghosts: readonly PlayerFigure[];
}

export const EMPTY_SCENE: Scene = {
  players: [],
  objects: [],
  areas: [],
  objectives: [],
  kills: [],
  lagged: false,
  ghosts: [],
};

export class SceneBuilder {
  readonly #interpolator: Interpolator;
  readonly #tickRate: number;

  /** `maxMoveMetres` is passed on to `Interpolator`. */
  constructor(
    private readonly session: WatchSession,
    maxMoveMetres: number,
  ) {
    this.#interpolator = new Interpolator(session.actorReader, session.frameCache, maxMoveMetres);
    this.#tickRate = session.match.header.tickRate;
  }

  sceneAt(now: Sample): Scene {
    const { actorReader, eventIndex, followed = "" } = this.session;
    const kills = eventIndex
      .killsBetween(now.tick - KILL_MARK_SECONDS * this.#tickRate, now.tick)
      .map((kill) => this.#killMark(kill, now.tick));
    const seen = this.#interpolator.seenBy(actorReader.playersIn(now.frame).get(followed), now);
    const objects = this.#objects(seen);
    const players = this.#players(now, kills);
    if (seen === now) {
      return { players, objects, ...this.#markers(players, now), kills, lagged: false, ghosts: [] };
    }

    const isOther = ({ actor }: Figure) => actor.player !== followed;
    const others = this.#players(seen, kills).filter(isOther);
    const living = new Set(others.filter(({ dead }) => !dead).map(({ actor }) => actor.id));
    const playersAsSeen = [...others, ...players.filter((player) => !isOther(player))];
    return {
      players: playersAsSeen,
      objects,
      ...this.#markers(playersAsSeen, seen),
      kills,
      lagged: true,
      ghosts: players.filter(({ actor, opacity }) => living.has(actor.id) && opacity === 1),
    };
  }

  #objects(sample: Sample): Figure[] {
    const past = this.#recentFrames(sample.tick).slice(0, OBJECT_TRAIL_POINTS);
    return this.session.actorReader
      .objectsIn(sample.frame)
      .filter(({ position }) => position)
      .slice(0, MAX_OBJECTS)
      .flatMap((actor) => this.#figure(actor, sample, past) ?? []);
  }

  #markers(players: readonly PlayerFigure[], sample: Sample): Pick<Scene, "areas" | "objectives"> {
    const objects = this.session.actorReader
      .objectsIn(sample.frame)
      .filter(({ area = 0, objective }) => area > 0 || objective)
      .slice(0, MAX_OBJECTS)
      .flatMap((actor) => this.#interpolator.poseOf(actor, sample) ?? []);
    const areas: AreaMarker[] = [];
    const objectives: Marker[] = [];
    const carriers = new Set<string>();
    for (const pose of [...objects, ...players.filter(({ opacity }) => opacity === 1)]) {
      const { area = 0, objective, player, name } = pose.actor;
      // A player's name is written already.
      if (area > 0) areas.push({ ...this.#marker(pose, player ? "" : name), radiusMetres: area });
      // Each of a player's entities has their objective, and it is drawn on the first.
      if (objective && !carriers.has(player)) objectives.push(this.#marker(pose, objective));
      if (player) carriers.add(player);
    }
    return { areas, objectives };
  }

  #marker({ actor, position }: Pose, label: string): Marker {
    const colour = actor.team ? this.session.roster.colourOf(actor) : undefined;
    return { actor, position, label, colour, opacity: 1 };
  }

  #players(sample: Sample, kills: readonly KillMark[]): PlayerFigure[] {
    const past = this.#recentFrames(sample.tick);
    const killsSoFar = kills.filter(({ kill }) => kill.tick <= sample.tick);
    const present: PlayerFigure[] = [];
    for (const actor of this.session.actorReader.playerEntitiesIn(sample.frame).values()) {
      const figure = this.#figure(actor, sample, past);
      if (!figure) continue;
      const dead = this.#isDead(actor, killsSoFar);
      present.push({ ...figure, ...this.#appearance(actor, sample.tick), dead, opacity: 1 });
    }
    return [...this.#fadingPlayers(present, past, sample.tick), ...present];
  }

  #figure(actor: Actor, sample: Sample, past: readonly Frame[]): Figure | undefined {
    const pose = this.#interpolator.poseOf(actor, sample);
    return pose && { ...pose, trail: this.#trail(actor, past) };
  }

  /**
   * The frame's name and team take priority over the roster's, because two bots may share one id.
   */
  #appearance({ player, name, team }: Actor, tick: number): Pick<PlayerFigure, "name" | "colour"> {
    const { roster } = this.session;
    const listed = roster.at(player, tick);
    const identity: Identity = { player, name: name || listed.name, team: team || listed.team };
    return { name: identity.name, colour: roster.colourOf(identity) };
  }

  /**
   * Returns recent frames, latest first. They are on fixed ticks, so that trails do not shimmer.
   */
  #recentFrames(tick: number): Frame[] {
    const stride = Math.max(1, Math.round((TRAIL_SECONDS * this.#tickRate) / TRAIL_POINTS));
    const latest = Math.floor(tick / stride) * stride;
    const frames: Frame[] = [];
    for (let then = latest; then > tick - TRAIL_SECONDS * this.#tickRate; then -= stride) {
      const sample = this.session.frameCache.peek(then);
      if (!sample) break;
      frames.push(sample.frame);
    }
    return frames;
  }

  #trail(actor: Actor, past: readonly Frame[]): Point[] {
    const trail: Point[] = [];
    let later = actor;
    let moved = false;
    for (const frame of past) {
      const earlier = this.session.actorReader.find(frame, actor.id);
      if (
        !earlier?.position ||
        !later.position ||
        !this.#interpolator.isContinuous(earlier, later)
      ) {
        break;
      }
      if (distanceBetween(earlier.position, later.position) > 0) moved = true;
      trail.push(earlier.position);
      later = earlier;
    }
    return moved ? trail : [];
  }

  /**
   * Returns the players who have just vanished. A recording of one client's view loses players as
   * they go out of its sight.
   */
  #fadingPlayers(present: readonly Figure[], past: readonly Frame[], tick: number): PlayerFigure[] {
    const seen = new Set(present.map(({ actor }) => actor.player));
    const fading: PlayerFigure[] = [];
    for (const frame of past) {
      const age = (tick - frame.tick) / (TRAIL_SECONDS * this.#tickRate);
      const opacity = FADE_START_OPACITY * (1 - age);
      for (const actor of this.session.actorReader.playerEntitiesIn(frame).values()) {
        const { player, position, facing } = actor;
        if (!position || seen.has(player) || opacity <= 0) continue;
        seen.add(player);
        const appearance = this.#appearance(actor, frame.tick);
        fading.push({ actor, position, facing, ...appearance, trail: [], dead: false, opacity });
      }
    }
    return fading;
  }

  /** Many games leave the body where it fell, and do not record everyone's health. */
  #isDead(actor: Actor, kills: readonly KillMark[]): boolean {
    if (actor.health !== undefined) return actor.health <= 0;
    return kills.some(
      ({ victim }) =>
        victim?.actor.id === actor.id && this.#interpolator.isContinuous(victim.actor, actor),
    );
  }

  #killMark(kill: Kill, tick: number): KillMark {
    const { roster, frameCache } = this.session;
    const seconds = (tick - kill.tick) / this.#tickRate;
    const colour = roster.colourOf(roster.atEvent(kill.victim, kill.tick));
    const sample = frameCache.peek(kill.tick);
    if (!sample) return { kill, seconds, colour };
    const killer = this.#poseAtKill(kill.killer, sample);
    const seen = this.#interpolator.seenBy(killer?.actor, sample);
    const asSeen = seen === sample ? undefined : this.#poseOf(kill.victim, seen);
    return {
      kill,
      seconds,
      colour,
      killer,
      victim: asSeen ?? this.#poseAtKill(kill.victim, sample),
    };
  }

  /** Uses the tick before the kill if the game moved or removed the player on the tick itself. */
  #poseAtKill(player: string, sample: Sample): Pose | undefined {
    const pose = this.#poseOf(player, sample);
    const previous = this.session.frameCache.peek(sample.tick - 1);
    const before = previous && this.#poseOf(player, previous);
    if (!pose || !before) return pose ?? before;
    return this.#interpolator.isContinuous(before.actor, pose.actor) ? pose : before;
  }

  #poseOf(player: string, sample: Sample): Pose | undefined {
    return this.#interpolator.poseOf(
      this.session.actorReader.playersIn(sample.frame).get(player),
      sample,
    );
  }
}
