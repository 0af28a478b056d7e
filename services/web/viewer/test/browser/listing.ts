import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { Service } from "../../../testing/service.js";
import { DUEL_TRACE, service, viewer } from "./fixture.js";
import { label, writeLines, writeTrace } from "./traces.js";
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

const AWKWARD_TAG = `note=a, b=c&d%2C+ <i>`;

/** Starts a service with three matches, which no two filters split in the same way. */
async function startCatalog(t: TestContext): Promise<Service> {
  const ownService = await Service.start({ viewer });
  t.after(() => ownService.stop());
  const note = AWKWARD_TAG.slice("note=".length);
  const matches = [
    { id: "a", who: "ann", game: "tag", map: "pit", tags: { mode: "ranked", note } },
    { id: "b", who: "bo", game: "tag", map: "yard", tags: { mode: "ranked" } },
    { id: "c", who: "ann", game: "chase", map: "yard", tags: { note } },
  ];
  const components = [{ name: "who", fields: [label("id", "player")] }];
  for (const [i, { id, who, ...header }] of matches.entries()) {
    const start_ms = Date.UTC(2026, 2, 1 + i, 23, 30);
    const ticks = [{ tick: 0, set: { 1: { who: { id: who } } } }];
    await ownService.import(writeLines({ ...header, start_ms, components }, ticks), id);
  }
  return ownService;
}

function filtersOf({ page }: Visitor) {
  const field = (name: string) => page.getByRole("textbox", { name });
  const enter = async (name: string, text: string) => {
    await field(name).fill(text);
    await field(name).press("Enter");
  };
  const seesMatches = (ids: string) =>
    page.waitForFunction((wanted) => {
      const rows = Array.from(document.querySelectorAll("li bdi"), (row) => row.textContent);
      return rows.join(" ") === wanted;
    }, ids);
  return { field, enter, seesMatches };
}

test("the list has each of the catalog's filters, and explains a bad value", async (t) => {
  const ownService = await startCatalog(t);
  // Each match was played on the next day in this time zone.
  const visitor = await Visitor.open(t, { timezoneId: "Asia/Tokyo" });
  const { enter, seesMatches } = filtersOf(visitor);
  await visitor.page.goto(ownService.url);
  await visitor.sees("2026-03-02 23:30", ".played");
  const cases = [
    ["Player", "ann", "c a"],
    ["Game", "tag", "b a"],
    ["Map", "yard", "c b"],
    ["Tag", AWKWARD_TAG, "c a"],
    ["Since", "2026-03-02 23:30", "c b"],
    ["Until", "2026-03-01", "a"],
  ];
  for (const [name, text, ids] of cases) {
    await enter(name, text);
    await seesMatches(ids);
    await visitor.button("Clear filters").press("Enter");
    await seesMatches("c b a");
  }
  await enter("Since", "last week");
  await visitor.sees('"last week" is not a date or a length', "[role=alert]");
  await enter("Since", "");
  await enter("Tag", "ranked");
  await visitor.sees('"ranked" is not a tag; write KEY=VALUE', "[role=alert]");
  await visitor.button("Remove the tag ranked").press("Enter");
  await enter("Player", "an");
  await visitor.sees("No match passes every filter.");
});

test("on a phone, filters combine, and survive a reload and going back", async (t) => {
  const ownService = await startCatalog(t);
  const viewport = { width: 360, height: 640 };
  const visitor = await Visitor.open(t, { viewport, isMobile: true, hasTouch: true });
  const { page } = visitor;
  const { field, enter, seesMatches } = filtersOf(visitor);
  await page.goto(`${ownService.url}#search=a`);
  await visitor.button("Filters").tap();
  await enter("Tag", "mode=casual");
  await enter("Tag", AWKWARD_TAG);
  await enter("Tag", "mode=ranked");
  await enter("Player", "ann");
  await seesMatches("a");

  await page.reload();
  await seesMatches("a");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  await page.getByRole("listitem").tap();
  await visitor.sees("a", ".watch h1");
  await page.goBack();
  await seesMatches("a");
  assert.deepEqual(await page.locator(".filter-tag").allInnerTexts(), [AWKWARD_TAG, "mode=ranked"]);
  assert.equal(await field("Player").inputValue(), "ann");
  assert.equal(await page.getByRole("searchbox").inputValue(), "a");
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
