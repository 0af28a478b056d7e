import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { Service } from "../../../testing/service.js";
import { DUEL_TRACE, service, viewer } from "./fixture.js";
import { writeTrace } from "./traces.js";
import { Visitor } from "./visitor.js";

const SHORT_TRACE = writeTrace({ seconds: 1 });

test("the list is searched by player, map and game, and leads to a match", async (t) => {
  const ownService = await Service.start({ viewer });
  t.after(() => ownService.stop());
  const visitor = await Visitor.open(t);
  const { page } = visitor;
  await page.goto(ownService.url);
  await visitor.sees("No matches yet");

  await ownService.import(DUEL_TRACE, "first");
  await ownService.import(
    writeTrace({ seconds: 1, game: "chase", map: "harbour", name: "Zoë" }),
    "a/b c",
  );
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
  await ownService.stop();
  await page.getByRole("searchbox").fill("");
  await visitor.sees("The service cannot be reached.");
});

/** Starts a service with four matches, lists them two to a page, and shows both pages. */
async function openLongList(t: TestContext) {
  const ownService = await Service.start({ viewer });
  t.after(() => ownService.stop());
  for (const match of ["a", "b", "c", "d"]) await ownService.import(SHORT_TRACE, match);
  const visitor = await Visitor.open(t, { viewport: { width: 900, height: 250 } });
  await visitor.page.route(/page_size=50/, (route) =>
    route.continue({ url: route.request().url().replace("page_size=50", "page_size=2") }),
  );
  await visitor.page.goto(ownService.url);
  await visitor.button("Show more").click();
  await visitor.page.getByRole("listitem").nth(3).waitFor();
  const rows = () => visitor.page.locator("li bdi").allInnerTexts();
  assert.deepEqual(await rows(), ["d", "c", "b", "a"]);
  return { ownService, visitor, rows };
}

test("the list goes on refreshing after Show more, and after the service restarts", async (t) => {
  const { ownService, visitor, rows } = await openLongList(t);
  await ownService.stop();
  await visitor.sees("The service cannot be reached. Trying again…");
  assert.deepEqual(await rows(), ["d", "c", "b", "a"]);
  await ownService.startAgain();
  await ownService.import(SHORT_TRACE, "e");
  await visitor.sees(/^e$/, "li bdi");
  assert.deepEqual(await rows(), ["e", "d", "c", "b"]);
  assert.ok(await visitor.page.locator(".stale").isHidden());
});

test("going back to the list finds its rows and its scroll as they were", async (t) => {
  const { visitor, rows } = await openLongList(t);
  const { page } = visitor;
  const last = page.getByRole("listitem").last();
  await last.scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  assert.ok(scrolled > 0);
  await last.click();
  await visitor.seesPicture();
  await page.goBack();
  await last.waitFor();
  assert.deepEqual(await rows(), ["d", "c", "b", "a"]);
  assert.equal(await page.evaluate(() => scrollY), scrolled);
});

test("a match that does not exist says so, and leads to the list", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.page.goto(`${service.url}#match=nothing`);
  await visitor.sees("There is no such match");
  await visitor.page.getByRole("link", { name: "See all matches" }).click();
  await visitor.sees("duel", ".results");
});

test("it works under a proxy's prefix", async (t) => {
  const visitor = await Visitor.open(t);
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
