import { xxHash32 } from "js-xxhash";

import { NO_BYTES, viewOf } from "./bytes.js";
import { check } from "./error.js";
import * as limits from "./limits.js";
import type { MatchEvent, RosterEntry, TickRange, Track } from "./match.js";
import type { Message } from "./message.js";
import { readEvent, readRosterEntry, readTag, readTrack } from "./notes.js";

/** Consecutive chunks of one window or baseline, whose checksum has been verified. */
export interface Run {
  readonly track: number;
  /** The first tick of its window. */
  readonly window: number;
  readonly isBaseline: boolean;
  readonly ticks: TickRange;
  /** The indexed events of its ticks. */
  readonly events: readonly MatchEvent[];
  /** The changes to the roster. */
  readonly roster: readonly RosterEntry[];
  /** The tags that were set. */
  readonly tags: ReadonlyMap<string, string>;
  /** @internal Given at the start of each window of every track but the main one. */
  readonly declared?: Track;
  /** @internal */
  readonly chunks: readonly Chunk[];
}

export interface Chunk {
  readonly writer: bigint;
  readonly track: number;
  readonly number: number;
  readonly window: number;
  readonly isBaseline: boolean;
  readonly baseline?: number;
  readonly codec: number;
  readonly partsBefore: number;
  readonly partsAfter: number;
  readonly firstTick: number;
  readonly lastTick: number;
  readonly payload: Uint8Array;
}

export function readRun(message: Message): Run {
  const chunks = readChunks(message);
  const notes = new Map(message.repeated(12, (noted) => [noted.natural(1), noted.bytes(2)]));
  let sum = 0;
  for (const [i, chunk] of chunks.entries()) sum += checksumOf(chunk, notes.get(i) ?? NO_BYTES);
  check(sum % 2 ** 32 === message.natural(14), "a run's checksum is wrong");

  const noted = [...notes].map(([i, bytes]) => {
    check(i < chunks.length, "a run has notes for a chunk that it lacks");
    check(bytes.length <= limits.MAX_NOTES_BYTES, "a chunk has over 1 MiB of notes");
    return message.nested(bytes);
  });
  const { track, window, isBaseline, firstTick } = chunks[0];
  return {
    track,
    window,
    isBaseline,
    ticks: { from: firstTick, to: chunks[chunks.length - 1].lastTick },
    events: noted.flatMap((note) => note.repeated(1, readEvent)),
    roster: noted.flatMap((note) => note.repeated(2, readRosterEntry)),
    tags: new Map(noted.flatMap((note) => note.repeated(3, readTag))),
    declared: noted.find((note) => note.has(4))?.optional(4, readTrack),
    chunks,
  };
}

function readChunks(message: Message): Chunk[] {
  const ticks = message.repeatedNaturals(10);
  const sizes = message.repeatedNaturals(11);
  const payloads = message.bytes(15);
  check(
    sizes.length > 0 &&
      sizes.length <= limits.MAX_CHUNKS_PER_RUN &&
      ticks.length === 2 * sizes.length &&
      sizes.every((size) => size <= limits.MAX_CHUNK_BYTES) &&
      sizes.reduce((sum, size) => sum + size) === payloads.length,
    "a run's sizes do not add up",
  );
  const shared = {
    writer: message.uint64(1),
    track: message.natural(2),
    window: message.natural(4),
    isBaseline: message.bool(5),
    baseline: message.has(6) ? message.natural(6) : undefined,
    codec: message.natural(7),
    partsBefore: message.natural(8),
    partsAfter: message.natural(9),
  };
  check(shared.partsBefore + shared.partsAfter < limits.MAX_PARTS, "a payload has too many parts");

  const firstNumber = message.natural(3);
  let lastTick = shared.window;
  let end = 0;
  return sizes.map((size, i) => {
    const firstTick = lastTick + ticks[2 * i];
    lastTick = firstTick + ticks[2 * i + 1];
    check(Number.isSafeInteger(lastTick), "a tick is out of range");
    end += size;
    const payload = payloads.subarray(end - size, end);
    return { number: firstNumber + i, firstTick, lastTick, payload, ...shared };
  });
}

const envelope = new Uint8Array(11 * 8);
const envelopeView = viewOf(envelope);

export function checksumOf(chunk: Chunk, notes: Uint8Array): number {
  [
    chunk.writer,
    chunk.track,
    chunk.number,
    chunk.window,
    chunk.isBaseline,
    (chunk.baseline ?? -1) + 1,
    chunk.codec,
    chunk.partsBefore,
    chunk.partsAfter,
    chunk.firstTick,
    chunk.lastTick,
  ].forEach((value, i) => {
    envelopeView.setBigUint64(8 * i, BigInt(value), true);
  });
  return xxHash32(chunk.payload, xxHash32(notes, xxHash32(envelope)));
}
