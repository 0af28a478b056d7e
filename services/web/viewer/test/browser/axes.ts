// One scene must look the same whichever engine's coordinates it was recorded in.

import assert from "node:assert/strict";
import { test } from "node:test";

import { type Convention, CONVENTIONS, type Place } from "./conventions.js";
import { importMatch } from "./fixture.js";
import { intersects, type Picture } from "./picture.js";
import { kill, label, number, writeLines } from "./traces.js";
import { Visitor } from "./visitor.js";

/** No mirror or turn maps these onto themselves. Ann aims at Bo, Bo at Cy, and Cy at Ann. */
const PLACES: Record<string, Place> = { Ann: [0, 0, 0], Bo: [12, 5, 3], Cy: [-4, 9, 7] };
const NAMES = Object.keys(PLACES);

function targetOf(name: string): string {
  return NAMES[(NAMES.indexOf(name) + 1) % NAMES.length];
}

function writeScene(convention: Convention, view: "above" | "side"): string {
  const axes = ["x", "y", "z"].filter((axis) => view === "above" || axis !== convention.depth);
  const fields = [
    label("id", "player"),
    ...axes.map((axis) => number(axis, `position.${axis}`)),
    number("yaw"),
    number("pitch"),
    number("health"),
  ];
  const entities = NAMES.map((name) => {
    const [east, north, up] = PLACES[targetOf(name)].map((to, i) => to - PLACES[name][i]);
    const depth = view === "above" ? north : 0;
    const position = convention.position(PLACES[name]);
    const body = {
      id: name,
      health: 100, // Without it the kills would leave them all dead, and drawn with no name.
      ...Object.fromEntries(axes.map((axis) => [axis, position[axis]])),
      yaw: convention.yaw(degrees(east, depth)),
      pitch: convention.pitch(degrees(up, Math.hypot(east, depth))),
    };
    return { body };
  });
  return writeLines({ axes: convention.axes, components: [{ name: "body", fields }] }, [
    { tick: 0, set: Object.fromEntries(entities.entries()) },
    { tick: 20, events: NAMES.map((name) => kill(name, targetOf(name))) },
    { tick: 40 },
  ]);
}

function degrees(opposite: number, adjacent: number): number {
  return (Math.atan2(opposite, adjacent) * 180) / Math.PI;
}

/** Where Bo and Cy are drawn, in metres to the right of Ann and above her. */
function shapeOf(picture: Picture): number[][] {
  const [ann, bo, cy] = NAMES.map((name) => picture.player(name));
  const metre = Math.abs(bo.x - ann.x) / PLACES.Bo[0];
  return [bo, cy].map(({ x, y }) =>
    [x - ann.x, ann.y - y].map((pixels) => Number((pixels / metre).toFixed(2))),
  );
}

for (const [name, convention] of Object.entries(CONVENTIONS)) {
  test(`a scene in ${name} axes keeps its shape and its aim, from above and the side`, async (t) => {
    const visitor = await Visitor.open(t);
    for (const view of ["above", "side"] as const) {
      const url = await importMatch(writeScene(convention, view), `${name}-${view}`);
      await visitor.page.goto("about:blank");
      await visitor.watch(`${url}&t=1`);
      const picture = await visitor.picture();
      const expected = [PLACES.Bo, PLACES.Cy].map(([east, north, up]) =>
        view === "above" ? [east, north] : [east, up],
      );
      assert.deepEqual(shapeOf(picture), expected, view);
      const hits = NAMES.map((killer, i) =>
        intersects(picture.shots[i], picture.player(targetOf(killer))),
      );
      assert.deepEqual(hits, [true, true, true], view);
    }
  });
}
