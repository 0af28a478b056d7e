import assert from "node:assert/strict";
import { test } from "node:test";

import type { Header, MatchEvent } from "@reel/decoder";

import type { Facts } from "../src/match/match.js";
import { Playhead } from "../src/match/playhead.js";
import { NO_FACTS } from "../src/match/served_facts.js";
import { Story } from "../src/match/story.js";

const TICK_RATE = 10;
const COMPLETE: Facts = { ...NO_FACTS, state: "complete", ticks: { from: 100, to: 1000 } };

function playing(facts: Partial<Facts>) {
  const header = { tickRate: TICK_RATE } as Header;
  const match = { header, facts: { ...COMPLETE, ...facts }, liveLagSeconds: 0.5 };
  const playhead = new Playhead(match);
  playhead.seek(0);
  playhead.play();
  return { match, playhead };
}

function event(tick: number, type: string, actor = "", target = "", data = {}): MatchEvent {
  return { tick, type, actor, target, data: new Map(Object.entries(data)) };
}

test("the playhead waits for a tick that is loading, and jumps a gap", () => {
  const { playhead } = playing({ gaps: [{ from: 105, to: 499 }] });
  playhead.advance(1, false);
  assert.equal(playhead.tick, 100);
  playhead.advance(1, true);
  assert.equal(playhead.tick, 500);
});

test("it stops at the end, and plays again from the start", () => {
  const { playhead } = playing({});
  playhead.advance(100, true);
  assert.deepEqual([playhead.tick, playhead.playing], [1000, false]);
  playhead.play();
  assert.deepEqual([playhead.tick, playhead.playing], [100, true]);
});

test("catching up with a live match joins it, and falling far behind jumps", () => {
  const { match, playhead } = playing({ state: "live" });
  playhead.setSpeed(8);
  playhead.advance(100, true);
  assert.deepEqual([playhead.live, playhead.speed], [true, 1]);
  match.facts = { ...match.facts, ticks: { from: 100, to: 2000 } };
  playhead.advance(0, true);
  assert.equal(playhead.tick, 1995);
});

test("a kill cam at the live edge waits for its tail", () => {
  const { match, playhead } = playing({ state: "live" });
  playhead.playClip({ from: 920, to: 1020 });
  playhead.advance(20, true);
  assert.deepEqual([playhead.tick, playhead.playing], [1000, true]);
  match.facts = { ...match.facts, ticks: { from: 100, to: 2000 } };
  playhead.advance(20, true);
  assert.deepEqual([playhead.tick, playhead.playing], [1020, false]);
});

test("a kill cam crosses no segment or gap", () => {
  const kill = event(500, "kill", "ann", "bo");
  const story = new Story([event(470, "segment"), kill], TICK_RATE);
  const gaps = [{ from: 510, to: 600 }];
  assert.deepEqual(story.killCam(kill, { ...COMPLETE, gaps }), { from: 470, to: 509 });
});

test("a suicide is a death, and no one's kill", () => {
  const story = new Story([event(1, "kill", "ann", "ann"), event(2, "kill", "", "ann")], TICK_RATE);
  assert.deepEqual(story.scoresAt(2), new Map([["ann", { kills: 0, deaths: 2 }]]));
});

test("a map lasts until a segment names another", () => {
  const segment = (tick: number, data = {}) => event(tick, "segment", "", "", data);
  const story = new Story(
    [segment(10, { map: "a" }), segment(20, { map: "b" }), segment(30)],
    TICK_RATE,
  );
  assert.deepEqual(story.mapAround(15, "a"), { from: 0, to: 19 });
  assert.deepEqual(story.mapAround(35, "a"), { from: 20, to: Infinity });
});
