import assert from "node:assert/strict";
import { test } from "node:test";

import type { MatchEvent, RosterEntry, TickRange } from "@reel/decoder";

import { EventIndex } from "../src/match/event_index.js";
import { EMPTY_METADATA } from "../src/match/metadata_updates.js";
import { Roster } from "../src/match/roster.js";

const TICK_RATE = 10;

function kill(tick: number, actor = "ann", target = "bo"): MatchEvent {
  return { tick, type: "kill", actor, target, data: new Map() };
}

function segment(tick: number, data = {}): MatchEvent {
  return { tick, type: "segment", actor: "", target: "", data: new Map(Object.entries(data)) };
}

function entry(since: number, player: string, team: string, more = {}): RosterEntry {
  return { since, player, name: "", team, away: false, ...more };
}

function killCams(events: MatchEvent[], gaps: TickRange[] = []): TickRange[] {
  const eventIndex = new EventIndex(events, TICK_RATE);
  return eventIndex.kills.map((one) => eventIndex.killCam(one, { ...EMPTY_METADATA, gaps }));
}

function rosterOf(entries: RosterEntry[], kills: MatchEvent[] = []): Roster {
  return new Roster(entries, new EventIndex(kills, TICK_RATE).kills);
}

test("a kill cam crosses no segment or gap", () => {
  const cams = killCams([segment(470), kill(500)], [{ from: 510, to: 600 }]);
  assert.deepEqual(cams, [{ from: 470, to: 509 }]);
});

test("the order of a tick's events decides which segment a kill is in", () => {
  assert.deepEqual(killCams([kill(495), kill(500), segment(500), kill(500)]), [
    { from: 415, to: 499 },
    { from: 420, to: 500 },
    { from: 500, to: 520 },
  ]);
});

test("a suicide is a death, and no one's kill", () => {
  const eventIndex = new EventIndex([kill(1, "ann", "ann"), kill(2, "", "ann")], TICK_RATE);
  assert.deepEqual(eventIndex.scoresAt(2), new Map([["ann", { kills: 0, deaths: 2 }]]));
});

test("a map lasts until a segment names another", () => {
  const segments = [segment(10, { map: "a" }), segment(20, { map: "b" }), segment(30)];
  const eventIndex = new EventIndex(segments, TICK_RATE);
  assert.deepEqual(eventIndex.mapAt(19, "a"), { name: "a", from: 0, to: 19 });
  assert.deepEqual(eventIndex.mapAt(35, "a"), { name: "b", from: 20, to: Infinity });
});

test("an event has the team from before its tick, unless the player was away or had not come", () => {
  const roster = rosterOf([
    entry(10, "ann", "first"),
    entry(20, "ann", "second"),
    entry(30, "ann", "second", { away: true }),
    entry(40, "ann", "third"),
  ]);
  const teams = [5, 10, 20, 21, 35, 40].map((tick) => roster.atEvent("ann", tick).team);
  assert.deepEqual(teams, ["first", "first", "first", "second", "second", "third"]);
  assert.equal(roster.at("ann", 20).team, "second");
});

test("it is a free-for-all when over three quarters of the kills are within one team", () => {
  const entries = [
    entry(0, "ann", "1"),
    entry(0, "bo", "1"),
    entry(0, "cy", "2"),
    entry(0, "di", ""),
  ];
  const sidesWith = (withinTeam: number) => {
    const kills = Array.from({ length: withinTeam }, () => kill(1));
    const uncounted = [kill(3, "ann", "ann"), kill(3, "", "bo"), kill(3, "di", "bo")];
    return rosterOf(entries, [...kills, kill(2, "ann", "cy"), ...uncounted]).teams;
  };
  assert.deepEqual(sidesWith(3), ["1", "2"]);
  assert.deepEqual(sidesWith(4), []);
});

test("with no kills to go by, two teams are sides and one is not", () => {
  assert.deepEqual(rosterOf([entry(0, "ann", "1"), entry(0, "bo", "2")]).teams, ["1", "2"]);
  assert.deepEqual(rosterOf([entry(0, "ann", "1"), entry(0, "bo", "")]).teams, []);
  assert.deepEqual(rosterOf([entry(0, "ann", "1"), entry(0, "bo", "Spectators")]).teams, []);
});

test("a team kill that opens a match does not make it a free-for-all", () => {
  const entries = [entry(0, "ann", "1"), entry(0, "bo", "1"), entry(0, "cy", "2")];
  assert.deepEqual(rosterOf(entries, [kill(1)]).teams, ["1", "2"]);
});

test("a spectator's team takes no colour from those who play", () => {
  const players = [entry(0, "ann", "2"), entry(0, "bo", "3")];
  const colours = (entries: RosterEntry[]) =>
    players.map((one) => rosterOf(entries, [kill(1)]).colourOf(one));
  assert.deepEqual(colours([...players, entry(5, "cy", "1")]), colours(players));
});
