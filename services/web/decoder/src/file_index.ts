// What a file holds and where: from its index, or failing that from its runs.

import type { Blocks } from "./blocks.js";
import { check, located, ReelError } from "./error.js";
import { MAX_MESSAGE_VALUES } from "./limits.js";
import { MAIN_TRACK } from "./match.js";
import type { MatchEvent, RosterEntry, TickRange, Track } from "./match.js";
import type { Message } from "./message.js";
import { readEvent, readRosterEntry, readTag, readTickRange, readTrack } from "./notes.js";
import { type Chunk, readRun } from "./run.js";

export interface Entry extends Pick<
  Chunk,
  "track" | "window" | "isBaseline" | "writer" | "number"
> {
  readonly offset: number;
}

export interface FileIndex {
  readonly entries: readonly Entry[];
  readonly ticks?: TickRange;
  readonly gaps: readonly TickRange[];
  readonly tracks: readonly Track[];
  readonly tags: ReadonlyMap<string, string>;
  readonly events: readonly MatchEvent[];
  readonly roster: readonly RosterEntry[];
}

export function indexOf(blocks: Blocks, damage: ReelError[]): FileIndex {
  const offset = blocks.indexOffset;
  if (offset !== undefined) {
    try {
      return readIndex(blocks.message(offset, "I"));
    } catch (error) {
      damage.push(located("the index", error));
    }
  }
  const index = rebuildIndex(blocks, damage);
  if (offset === undefined) {
    const where = index.ticks ? `after tick ${index.ticks.to}` : "before its first window";
    damage.push(new ReelError("cut-off", `it is cut off ${where}`));
  }
  return index;
}

function readIndex(message: Message): FileIndex {
  const summary = message.nested(message.bytes(1));
  return {
    entries: message.repeated(2, (entry) => ({
      offset: entry.natural(1),
      track: entry.natural(2),
      window: entry.natural(3),
      isBaseline: entry.bool(4),
      writer: entry.uint64(5),
      number: entry.natural(6),
    })),
    ticks: summary.optional(2, readTickRange),
    gaps: summary.repeated(5, readTickRange),
    tracks: summary.repeated(7, readTrack),
    tags: new Map(summary.repeated(8, readTag)),
    events: message.repeated(3, readEvent),
    roster: message.repeated(4, readRosterEntry),
  };
}

function rebuildIndex(blocks: Blocks, damage: ReelError[]): FileIndex {
  const entries: Entry[] = [];
  const events: MatchEvent[] = [];
  const roster: RosterEntry[] = [];
  const tags = new Map<string, string>();
  const tracks = new Map([[MAIN_TRACK.id, MAIN_TRACK]]);
  const extent = new Extent();
  let budget = MAX_MESSAGE_VALUES; // No more is kept than an index could have held.

  for (const { kind, offset, end } of blocks.all()) {
    if (kind !== "R" || end > blocks.size) continue;
    try {
      const run = readRun(blocks.message(offset, "R"));
      for (const event of run.events) budget -= 4 + event.data.size;
      budget -= 4 * run.roster.length + run.tags.size;
      check(budget >= 0, "the file has more events than an index can hold");

      const { track, window, isBaseline, writer, number } = run.chunks[0];
      entries.push({ offset, track, window, isBaseline, writer, number });
      for (const event of run.events) events.push(event);
      for (const entry of run.roster) roster.push(entry);
      for (const [key, value] of run.tags) tags.set(key, value);
      if (run.declared) tracks.set(track, run.declared);
      if (track === MAIN_TRACK.id) for (const chunk of run.chunks) extent.add(chunk);
    } catch (error) {
      damage.push(located("a run", error));
      if (budget < 0) break;
    }
  }
  events.sort((a, b) => a.tick - b.tick);
  const { ticks, gaps } = extent;
  return { entries, ticks, gaps, tracks: [...tracks.values()], tags, events, roster };
}

/** The ticks that a track's chunks cover, and those that were lost between them. */
class Extent {
  ticks?: TickRange;
  readonly gaps: TickRange[] = [];
  #last?: Chunk;
  #broken = false;

  add(chunk: Chunk): void {
    const last = this.#last;
    if (last?.writer === chunk.writer && chunk.number <= last.number) return; // A second copy.
    if (last && (last.writer !== chunk.writer || last.number + 1 !== chunk.number)) {
      this.#broken = true;
    }
    this.#last = chunk;
    if (chunk.isBaseline || chunk.partsAfter > 0) return;
    if (this.#broken && this.ticks && chunk.firstTick > this.ticks.to + 1) {
      this.gaps.push({ from: this.ticks.to + 1, to: chunk.firstTick - 1 });
    }
    this.#broken = false;
    this.ticks = { from: this.ticks?.from ?? chunk.firstTick, to: chunk.lastTick };
  }
}
