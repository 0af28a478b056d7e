// Builds the list of what the 3D view draws at a tick.

import type { Sample } from "../match/frame_cache.js";
import { Bodies, type Body, type Placed } from "../space/bodies.js";
import type { WatchSession } from "../watch/watch_session.js";

export interface Player extends Body {
  readonly name: string;
  readonly colour: string;
}

export interface Prop extends Placed {
  /** Its team's colour, if it has a team. */
  readonly colour?: string;
}

export interface Scene3d {
  readonly players: readonly Player[];
  readonly followed?: Player;
  readonly props: readonly Prop[];
  /** Whether all but the followed player are in the past, as that player saw them. */
  readonly lagged: boolean;
  readonly sideView: boolean;
}

export const EMPTY_SCENE: Scene3d = { players: [], props: [], lagged: false, sideView: false };

export function sceneAt(now: Sample, session: WatchSession, usualBottom: number): Scene3d {
  const { actorReader, frameCache, eventIndex, roster, followed: followedId = "" } = session;
  const { tickRate } = session.match.header;
  const bodies = new Bodies({ actorReader, frameCache, eventIndex, tickRate, usualBottom });
  // The frame's name and team take priority over the roster's, as in the overview.
  const dressed = (body: Body): Player => {
    const { player, name, team } = body.actor;
    const listed = roster.at(player, now.tick);
    const colour = roster.colourOf({ player, team: team || listed.team });
    return { ...body, name: name || listed.name, colour };
  };
  const painted = (placed: Placed): Prop => ({
    ...placed,
    colour: placed.actor.team ? roster.colourOf(placed.actor) : undefined,
  });

  const viewer = bodies.player(followedId, now);
  const seen = bodies.seenBy(viewer, now);
  const followed = viewer && dressed(viewer);
  const players = bodies
    .players(seen)
    .filter(({ actor }) => actor.player !== followedId)
    .map(dressed);
  if (followed) players.push(followed);
  const props = bodies.objects(seen).map(painted);
  return { players, followed, props, lagged: seen !== now, sideView: actorReader.sideView };
}
