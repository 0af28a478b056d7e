import assert from "node:assert/strict";
import { test } from "node:test";

import type { Header } from "@reel/decoder";

import { parseClock } from "../src/format.js";
import type { MatchMetadata } from "../src/match/match.js";
import { EMPTY_METADATA } from "../src/match/metadata_updates.js";
import { Playhead } from "../src/match/playhead.js";

const TICK_RATE = 10;
const COMPLETE: MatchMetadata = {
  ...EMPTY_METADATA,
  state: "complete",
  ticks: { from: 100, to: 1000 },
};

function playing(metadata: Partial<MatchMetadata>) {
  const header = { tickRate: TICK_RATE } as Header;
  const match = { header, metadata: { ...COMPLETE, ...metadata }, liveLagSeconds: 0.5 };
  const playhead = new Playhead(match);
  playhead.seek(0);
  playhead.play();
  return { match, playhead };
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
  match.metadata = { ...match.metadata, ticks: { from: 100, to: 2000 } };
  playhead.advance(0, true);
  assert.equal(playhead.tick, 1995);
});

test("a kill cam at the live edge waits for its tail", () => {
  const { match, playhead } = playing({ state: "live" });
  playhead.playClip({ from: 920, to: 1020 });
  playhead.advance(20, true);
  assert.deepEqual([playhead.tick, playhead.playing], [1000, true]);
  match.metadata = { ...match.metadata, ticks: { from: 100, to: 2000 } };
  playhead.advance(20, true);
  assert.deepEqual([playhead.tick, playhead.playing], [1020, false]);
});

test("it is stalled only while a live match gives it nothing more", () => {
  const { match, playhead } = playing({ state: "live" });
  playhead.advance(100, true);
  playhead.advance(0.5, true);
  assert.equal(playhead.stalled, false);
  playhead.advance(2, true);
  assert.equal(playhead.stalled, true);
  match.metadata = { ...match.metadata, ticks: { from: 100, to: 1010 } };
  playhead.advance(0.1, true);
  assert.equal(playhead.stalled, false);
});

test("when an abandoned match resumes, it goes on unless the user has moved it", () => {
  for (const moved of [false, true]) {
    const { match, playhead } = playing({ state: "abandoned" });
    playhead.advance(100, true);
    if (moved) playhead.seek(500);
    match.metadata = { ...match.metadata, state: "live", ticks: { from: 100, to: 1010 } };
    playhead.advance(0.1, true);
    assert.deepEqual([playhead.playing, playhead.live], [!moved, !moved]);
  }
});

test("playing on past a clip keeps the way back, and seeking away does not", () => {
  const { playhead } = playing({});
  playhead.playClip({ from: 500, to: 510 });
  playhead.advance(5, true);
  playhead.play();
  playhead.advance(5, true);
  assert.deepEqual([playhead.tick, playhead.bookmark?.tick], [560, 100]);
  playhead.seek(800);
  assert.equal(playhead.bookmark, undefined);
});

test("a time is read as seconds, or as a clock shows it", () => {
  const times = ["90", "90s", "1:30", "1:30.25", "1:00:01", ".5", "", "-1", "1:", "12abc"];
  assert.deepEqual(times.map(parseClock), [90, 90, 90, 90.25, 3601, 0.5, NaN, NaN, NaN, NaN]);
});
