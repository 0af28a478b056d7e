import { utf8 } from "../bytes.js";
import type { Frame } from "../frame.js";
import { MAIN_TRACK } from "../match.js";
import type { MatchEvent, RosterEntry, Schema, TickRange } from "../match.js";
import { Message } from "../message.js";
import { checksumOf, type Chunk } from "../run.js";
import { opensWindow } from "../sequence.js";
import { BlockWriter } from "./block_writer.js";
import { bytesField, fixed32Field, fixed64Field, message } from "./message_writer.js";
import { messageField, stringField, varintField } from "./message_writer.js";
import { eventField, rosterEntryField, tickRangeField } from "./messages.js";
import { RosterTracker } from "./roster_tracker.js";
import { TrackWriter } from "./track_writer.js";

const STATE_COMPLETE = 1;
const ALWAYS_INDEXED = ["kill", "segment"];

/** Writes decoded frames as a .reel file with one track. Its events and roster are theirs alone. */
export class FileWriter {
  /** Absent until a frame has been written. */
  ticks?: TickRange;

  readonly #blocks = new BlockWriter();
  readonly #track: TrackWriter;
  readonly #tracker = new RosterTracker();
  readonly #unindexed: ReadonlySet<string>;
  // What the index lists.
  readonly #entries: Uint8Array[] = [];
  readonly #events: MatchEvent[] = [];
  readonly #roster: RosterEntry[] = [];
  readonly #gaps: TickRange[] = [];
  #windows = 0;
  #chunkBytes = 0;

  /** `header` is a `Header` message, and `schema` is the one that it declares. */
  constructor(header: Uint8Array, schema: Schema) {
    const unindexed = new Message(header).repeatedBytes(9).map(utf8);
    this.#unindexed = new Set(unindexed.filter((type) => !ALWAYS_INDEXED.includes(type)));
    this.#track = new TrackWriter(schema, (chunk, notes) => this.#addRun(chunk, notes));
    this.#blocks.add("H", header);
  }

  /** The bytes of the chunks that are closed. */
  get size(): number {
    return this.#blocks.size;
  }

  /** Whether the roster or an indexed event has this player's id. */
  hasPlayer(id: string): boolean {
    if (this.#tracker.players.has(id)) return true;
    return this.#events.some(({ actor, target }) => actor === id || target === id);
  }

  write(frame: Frame): void {
    const events = frame.events.filter(({ type }) => !this.#unindexed.has(type));
    const roster = this.#tracker.changesIn(frame);
    const notes = message([
      ...events.map((event) => eventField(1, event)),
      ...roster.map((entry) => rosterEntryField(2, entry)),
    ]);
    this.#track.write(frame, notes);
    this.#events.push(...events);
    this.#roster.push(...roster);
    this.ticks = { from: this.ticks?.from ?? frame.tick, to: frame.tick };
  }

  /** The next frame opens a window, which a change of schema needs. */
  closeWindow(): void {
    this.#track.closeWindow();
  }

  /** The gap must be all the ticks between the last frame and the next. */
  markGap(gap: TickRange): void {
    this.#track.markGap();
    this.#gaps.push(gap);
  }

  finish(): Uint8Array {
    this.#track.closeWindow();
    const index = message([
      this.#summaryField(1),
      ...this.#entries,
      ...this.#events.map((event) => eventField(3, event)),
      ...this.#roster.map((entry) => rosterEntryField(4, entry)),
    ]);
    return this.#blocks.finish(index);
  }

  #addRun(chunk: Chunk, notes: Uint8Array): void {
    const entry = messageField(2, [
      varintField(1, this.#blocks.size),
      varintField(3, chunk.window),
      varintField(4, chunk.isBaseline),
      chunk.isBaseline && fixed64Field(5, chunk.writer),
      varintField(6, chunk.number),
    ]);
    this.#entries.push(entry);
    this.#blocks.add("R", runOf(chunk, notes));
    this.#chunkBytes += chunk.payload.length + notes.length;
    if (opensWindow(chunk) && !chunk.isBaseline && chunk.partsAfter === 0) this.#windows++;
  }

  #summaryField(number: number): Uint8Array {
    return messageField(number, [
      varintField(1, STATE_COMPLETE),
      this.ticks !== undefined && tickRangeField(2, this.ticks),
      varintField(3, this.#chunkBytes),
      varintField(4, this.#windows),
      ...this.#gaps.map((gap) => tickRangeField(5, gap)),
      ...Array.from(this.#tracker.players.values(), (entry) => rosterEntryField(6, entry)),
      messageField(7, [stringField(2, MAIN_TRACK.name), stringField(4, MAIN_TRACK.audience)]),
    ]);
  }
}

/** A `Run` message that holds one chunk of the main track. */
function runOf(chunk: Chunk, notes: Uint8Array): Uint8Array {
  return message([
    fixed64Field(1, chunk.writer),
    varintField(3, chunk.number),
    varintField(4, chunk.window),
    varintField(5, chunk.isBaseline),
    chunk.baseline !== undefined && varintField(6, chunk.baseline),
    varintField(7, chunk.codec),
    varintField(8, chunk.partsBefore),
    varintField(9, chunk.partsAfter),
    varintField(10, chunk.firstTick - chunk.window),
    varintField(10, chunk.lastTick - chunk.firstTick),
    varintField(11, chunk.payload.length),
    notes.length > 0 && messageField(12, [bytesField(2, notes)]),
    fixed32Field(14, checksumOf(chunk, notes)),
    bytesField(15, chunk.payload),
  ]);
}
