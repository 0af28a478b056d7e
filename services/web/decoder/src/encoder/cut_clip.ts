// The encoder's entry point. index.ts leaves it out, so that a page that only plays never loads it.

import { BinaryReader } from "@bufbuild/protobuf/wire";

import { Blocks } from "../blocks.js";
import { ReelFile } from "../file.js";
import { MAX_HEADER_BYTES } from "../limits.js";
import type { TickRange } from "../match.js";
import { inflate } from "../zstd.js";
import { FileWriter } from "./file_writer.js";
import { message, messageField, stringField } from "./message_writer.js";

// The fields of `Header` that describe a match, and not a moment of it.
const TAGS_FIELD = 8;
const ORIGIN_FIELD = 10;

export interface ClipOptions {
  readonly ticks: TickRange;
  /** The id of the player whom the viewer follows. They must be in the clip. */
  readonly subject?: string;
  readonly maxBytes?: number;
  readonly signal?: AbortSignal;
}

/**
 * Encodes some ticks of a .reel file afresh, as a file that holds nothing else: no earlier frame,
 * no baseline that was trained on the match, and no tags. All its state tracks are merged into one,
 * so the source must have none that the clip's readers may not see.
 *
 * The header keeps the source's map, so the source should be a download from `ticks.from`.
 */
export async function cutClip(source: Uint8Array, options: ClipOptions): Promise<Uint8Array> {
  const { ticks, subject, maxBytes = Infinity, signal } = options;
  const file = new ReelFile(source);
  const writer = new FileWriter(clipHeader(source, subject), file.header);
  const windows = new Set(file.windows);
  for (const frame of file.frames(ticks)) {
    // The source's windows already start at each gap, segment and change of schema.
    if (writer.ticks && windows.has(frame.tick)) {
      const between = { from: writer.ticks.to + 1, to: frame.tick - 1 };
      if (file.gaps.some((gap) => overlap(gap, between))) writer.markGap(between);
      else writer.closeWindow();
      await letPageRespond();
      signal?.throwIfAborted();
    }
    writer.write(frame);
    checkSize(writer.size, maxBytes);
  }

  const damage = file.damage.at(0);
  if (damage) throw damage;
  if (!writer.ticks) throw new Error("nothing was recorded in that range");
  // Their id may be known only from a private track.
  if (subject && !writer.hasPlayer(subject)) {
    throw new Error("the player to follow is not in the public tracks of that range");
  }
  const clip = writer.finish();
  checkSize(clip.length, maxBytes);
  return clip;
}

/** Copies the source's header field by field, so that what this library does not read is kept. */
function clipHeader(source: Uint8Array, subject: string | undefined): Uint8Array {
  const blocks = new Blocks(source);
  const [first] = blocks.all();
  const header = inflate(blocks.body(first.offset, "H"), MAX_HEADER_BYTES);
  const reader = new BinaryReader(header);
  const fields: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const [number, type] = reader.tag();
    reader.skip(type);
    if (number === TAGS_FIELD || number === ORIGIN_FIELD) continue;
    fields.push(header.subarray(start, reader.pos));
  }
  if (subject) {
    fields.push(
      messageField(TAGS_FIELD, [stringField(1, "reel.subject"), stringField(2, subject)]),
    );
  }
  return message(fields);
}

function checkSize(bytes: number, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  throw new Error(`that range takes more than ${maxBytes / 1e6} MB; choose a shorter one`);
}

function overlap(a: TickRange, b: TickRange): boolean {
  return a.from <= b.to && b.from <= a.to;
}

function letPageRespond(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
