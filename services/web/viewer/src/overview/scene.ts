// What there is to draw at a tick. It follows from the frames alone, so a moment looks the same
// whether it was played to, sought or linked to.

import type { Frame } from "@reel/decoder";

import type { Actor, Point } from "../match/actor_reader.js";
import type { Identity } from "../match/roster.js";
import type { Kill } from "../match/event_index.js";
import type { Sample } from "../match/frame_cache.js";
import type { Viewing } from "../watch/watch_session.js";
import { apart } from "./area.js";
import { Motion, type Pose } from "./interpolator.js";

const TRAIL_SECONDS = 1.2;
const TRAIL_POINTS = 15;
const THING_TRAIL_POINTS = 3;
const MOST_THINGS = 5000;
export const KILL_SECONDS = 4;

export interface Figure extends Pose {
  /** Where it has just been, the latest first. It is empty for what keeps still. */
  readonly trail: readonly Point[];
}

export interface PlayerFigure extends Figure {
  readonly name: string;
  readonly colour: string;
  readonly dead: boolean;
  /** From 1, down to 0 for a player who has dropped out of the recording. */
  readonly presence: number;
}

/** A recent kill. The killer or the victim is absent if the recording did not have them then. */
export interface KillMark {
  readonly kill: Kill;
  readonly seconds: number;
  /** The victim's. */
  readonly colour: string;
  readonly killer?: Pose;
  /** Where the killer saw them, whoever is being followed, since that is what was aimed at. */
  readonly victim?: Pose;
}

export interface Scene {
  readonly players: readonly PlayerFigure[];
  readonly things: readonly Figure[];
  readonly kills: readonly KillMark[];
  /** Whether all but the followed player are drawn in the past, as that player saw them. */
  readonly lagged: boolean;
  /** If so, where the server had them. */
  readonly ghosts: readonly PlayerFigure[];
}

export const EMPTY_SCENE: Scene = { players: [], things: [], kills: [], lagged: false, ghosts: [] };

export class SceneBuilder {
  readonly #motion: Motion;
  readonly #tickRate: number;

  /** `leap` is as for `Motion`. */
  constructor(
    private readonly viewing: Viewing,
    leap: number,
  ) {
    this.#motion = new Motion(viewing.cast, viewing.timeline, leap);
    this.#tickRate = viewing.match.header.tickRate;
  }

  sceneAt(now: Sample): Scene {
    const { cast, story, followed = "" } = this.viewing;
    const kills = story
      .killsBetween(now.tick - KILL_SECONDS * this.#tickRate, now.tick)
      .map((kill) => this.#mark(kill, now.tick));
    const seen = this.#motion.seenBy(cast.playersIn(now.frame).get(followed), now);
    const things = this.#things(seen);
    const players = this.#players(now, kills);
    if (seen === now) return { players, things, kills, lagged: false, ghosts: [] };

    const isOther = ({ actor }: Figure) => actor.player !== followed;
    const others = this.#players(seen, kills).filter(isOther);
    const living = new Set(others.filter(({ dead }) => !dead).map(({ actor }) => actor.id));
    return {
      players: [...others, ...players.filter((player) => !isOther(player))],
      things,
      kills,
      lagged: true,
      ghosts: players.filter(({ actor, presence }) => living.has(actor.id) && presence === 1),
    };
  }

  #things(sample: Sample): Figure[] {
    const past = this.#past(sample.tick).slice(0, THING_TRAIL_POINTS);
    return this.viewing.cast
      .thingsIn(sample.frame)
      .filter(({ place }) => place)
      .slice(0, MOST_THINGS)
      .flatMap((actor) => this.#figure(actor, sample, past) ?? []);
  }

  #players(sample: Sample, kills: readonly KillMark[]): PlayerFigure[] {
    const past = this.#past(sample.tick);
    const killsSoFar = kills.filter(({ kill }) => kill.tick <= sample.tick);
    const present: PlayerFigure[] = [];
    for (const actor of this.viewing.cast.playerEntitiesIn(sample.frame).values()) {
      const figure = this.#figure(actor, sample, past);
      if (!figure) continue;
      const dead = this.#isDead(actor, killsSoFar);
      present.push({ ...figure, ...this.#looks(actor, sample.tick), dead, presence: 1 });
    }
    return [...this.#departed(present, past, sample.tick), ...present];
  }

  #figure(actor: Actor, sample: Sample, past: readonly Frame[]): Figure | undefined {
    const pose = this.#motion.poseOf(actor, sample);
    return pose && { ...pose, trail: this.#trail(actor, past) };
  }

  /** The frame's own word comes first, because two bots may share one player's id. */
  #looks({ player, name, team }: Actor, tick: number): Pick<PlayerFigure, "name" | "colour"> {
    const { roster } = this.viewing;
    const listed = roster.at(player, tick);
    const identity: Identity = { player, name: name || listed.name, team: team || listed.team };
    return { name: identity.name, colour: roster.colourOf(identity) };
  }

  /** Recent frames, the latest first. They are on fixed ticks, so that trails do not shimmer. */
  #past(tick: number): Frame[] {
    const stride = Math.max(1, Math.round((TRAIL_SECONDS * this.#tickRate) / TRAIL_POINTS));
    const latest = Math.floor(tick / stride) * stride;
    const frames: Frame[] = [];
    for (let then = latest; then > tick - TRAIL_SECONDS * this.#tickRate; then -= stride) {
      const sample = this.viewing.timeline.peek(then);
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
      const earlier = this.viewing.cast.find(frame, actor.id);
      if (!earlier?.place || !later.place || !this.#motion.continues(earlier, later)) break;
      moved ||= apart(earlier.place, later.place) > 0;
      trail.push(earlier.place);
      later = earlier;
    }
    return moved ? trail : [];
  }

  /** A recording of one client's view loses players as they go out of its sight. */
  #departed(present: readonly Figure[], past: readonly Frame[], tick: number): PlayerFigure[] {
    const seen = new Set(present.map(({ actor }) => actor.player));
    const departed: PlayerFigure[] = [];
    for (const frame of past) {
      const presence = 0.5 * (1 - (tick - frame.tick) / (TRAIL_SECONDS * this.#tickRate));
      for (const actor of this.viewing.cast.playerEntitiesIn(frame).values()) {
        const { player, place, facing } = actor;
        if (!place || seen.has(player) || presence <= 0) continue;
        seen.add(player);
        const looks = this.#looks(actor, frame.tick);
        departed.push({ actor, place, facing, ...looks, trail: [], dead: false, presence });
      }
    }
    return departed;
  }

  /** Many games leave the body where it fell, and do not record everyone's health. */
  #isDead(actor: Actor, kills: readonly KillMark[]): boolean {
    if (actor.health !== undefined) return actor.health <= 0;
    return kills.some(
      ({ victim }) => victim?.actor.id === actor.id && this.#motion.continues(victim.actor, actor),
    );
  }

  #mark(kill: Kill, tick: number): KillMark {
    const { roster, timeline } = this.viewing;
    const seconds = (tick - kill.tick) / this.#tickRate;
    const colour = roster.colourOf(roster.atEvent(kill.victim, kill.tick));
    const sample = timeline.peek(kill.tick);
    if (!sample) return { kill, seconds, colour };
    const killer = this.#poseAtKill(kill.killer, sample);
    const seen = this.#motion.seenBy(killer?.actor, sample);
    const asSeen = seen === sample ? undefined : this.#poseOf(kill.victim, seen);
    return {
      kill,
      seconds,
      colour,
      killer,
      victim: asSeen ?? this.#poseAtKill(kill.victim, sample),
    };
  }

  /** From the tick before, in a game that moves or removes players on the very tick of a death. */
  #poseAtKill(player: string, sample: Sample): Pose | undefined {
    const pose = this.#poseOf(player, sample);
    const previous = this.viewing.timeline.peek(sample.tick - 1);
    const before = previous && this.#poseOf(player, previous);
    if (!pose || !before) return pose ?? before;
    return this.#motion.continues(before.actor, pose.actor) ? pose : before;
  }

  #poseOf(player: string, sample: Sample): Pose | undefined {
    return this.#motion.poseOf(this.viewing.cast.playersIn(sample.frame).get(player), sample);
  }
}
