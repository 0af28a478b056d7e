import assert from "node:assert/strict";
import { test } from "node:test";

import { Service } from "../../../testing/service.js";
import { DUEL_TRACE, service, viewer } from "./fixture.js";
import { writeTrace } from "./traces.js";
import { Visitor } from "./visitor.js";

test("the list is searched by player, map and game, and leads to a match", async (t) => {
  const own = await Service.start({ viewer });
  t.after(() => own.stop());
  const visitor = await Visitor.arrive(t);
  const { page } = visitor;
  await page.goto(own.url);
  await visitor.sees("No matches yet");

  await own.import(DUEL_TRACE, "first");
  await own.import(writeTrace({ seconds: 1, game: "chase", map: "harbour", name: "Zoë" }), "a/b c");
  const searches = [
    ["zo", "a/b c"],
    ["MEADOW", "first"],
    ["chase", "a/b c"],
  ];
  for (const [search, match] of searches) {
    await page.getByRole("searchbox").fill(search);
    await visitor.sees(new RegExp(`^${match}`), ".results ul");
    assert.deepEqual(await page.locator("li bdi").allInnerTexts(), [match]);
  }
  await page.getByRole("listitem").click();
  await visitor.seesPicture();
  await visitor.sees("Zoë", ".scoreboard");

  await page.goBack();
  assert.equal(await page.getByRole("searchbox").inputValue(), "chase");
  await page.getByRole("searchbox").fill("nobody");
  await visitor.sees("Nothing found");
  await own.stop();
  await page.getByRole("searchbox").fill("");
  await visitor.sees("The service cannot be reached.");
});

test("a long list comes a page at a time", async (t) => {
  await service.import(writeTrace({ seconds: 1 }), "duel-2");
  const visitor = await Visitor.arrive(t);
  await visitor.page.route(/page_size=50/, (route) =>
    route.continue({ url: route.request().url().replace("page_size=50", "page_size=1") }),
  );
  await visitor.page.goto(`${service.url}#search=duel`);
  await visitor.button("Show more").click();
  await visitor.page.getByRole("listitem").nth(1).waitFor();
  assert.deepEqual(await visitor.page.locator("li bdi").allInnerTexts(), ["duel-2", "duel"]);
});

test("a match that does not exist says so, and leads to the list", async (t) => {
  const visitor = await Visitor.arrive(t);
  await visitor.page.goto(`${service.url}#match=nothing`);
  await visitor.sees("There is no such match");
  await visitor.page.getByRole("link", { name: "See all matches" }).click();
  await visitor.sees("duel", ".results");
});

test("it works under a proxy's prefix", async (t) => {
  const visitor = await Visitor.arrive(t);
  await visitor.page.context().route("**/replays/**", async (route) => {
    const url = route.request().url().replace("/replays/", "/");
    await route.fulfill({ response: await route.fetch({ url }) });
  });
  await visitor.watch(`${service.url}replays/#match=duel&t=0`);
  await visitor.page.locator(".overview[aria-busy=false]").waitFor();
  assert.deepEqual(
    visitor.requests.filter(({ pathname }) => !pathname.startsWith("/replays/")),
    [],
  );
});
