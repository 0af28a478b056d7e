// One real match of Arena, at 80 ms of ping, which is played once for all the tests that need it.

import assert from "node:assert/strict";

import { run } from "../../../testing/programs.js";
import type { EventJson, MatchInfo } from "../../src/api.js";
import { once, service } from "./fixture.js";

export const arenaMatch = once(async () => {
  const game = ["--rtt", "80", "--seconds", "30", "--seed", "1", "--no-killcams"];
  await run("arena", "match", "--server", service.grpc, "--match", "yard", ...game);
  const api = `${service.url}v1/matches/yard`;
  const info = (await (await fetch(api)).json()) as MatchInfo;
  const kills = (await (await fetch(`${api}/events?type=kill`)).json()) as EventJson[];
  const byRifle = kills.filter(({ data }) => data?.weapon === "rifle");
  assert.ok(byRifle.length >= 10);
  return {
    url: `${service.url}#match=yard`,
    timeOf: (tick: number) => (tick - (info.first_tick ?? 0)) / info.tick_rate,
    byRifle,
  };
});
