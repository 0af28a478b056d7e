import { concat, NO_BYTES } from "../bytes.js";
import type { Frame } from "../frame.js";
import { MAX_CHUNK_BYTES, MAX_FRAMES_PER_CHUNK } from "../limits.js";
import { MAIN_TRACK, type Schema } from "../match.js";
import type { Chunk } from "../run.js";
import { defaultBaseline, startFrom } from "../state/baseline.js";
import { WindowSchema } from "../state/schema.js";
import { GROWN_STATE_CODEC, STATE_CODEC } from "../state/track.js";
import { littleEndian, split } from "./bits.js";
import { FrameWriter, type OpenWindow } from "./frame_writer.js";
import { schemaAdditions } from "./messages.js";
import { RangeEncoder } from "./range_encoder.js";
import { zstdFrame } from "./zstd_frame.js";

const WRITER = 1n;
/** A chunk is closed at this size, which leaves room for the frame that takes it there. */
const FULL_CHUNK_BYTES = MAX_CHUNK_BYTES / 2;

/** What the chunks of a window have in common. */
type Envelope = Pick<Chunk, "window" | "codec" | "baseline">;

/**
 * Turns frames into the chunks of a main track. No window is trained, so none holds anything but
 * its own frames. One has a baseline only to list what its schema adds to the header's.
 */
export class TrackWriter {
  #nextNumber = 0;
  #window?: { readonly state: OpenWindow; readonly envelope: Envelope };
  #chunk?: OpenChunk;

  constructor(
    private readonly header: Schema,
    private readonly output: (chunk: Chunk, notes: Uint8Array) => void,
  ) {}

  /** `notes` are the fields of a `Notes` message. The frames of a window must share a schema. */
  write(frame: Frame, notes: Uint8Array): void {
    this.#window ??= this.#openWindow(frame);
    this.#chunk ??= new OpenChunk(this.#window.state, this.#window.envelope, frame.tick);
    this.#chunk.add(frame, notes);
    if (this.#chunk.isFull) this.#closeChunk();
  }

  closeWindow(): void {
    this.#closeChunk();
    this.#window = undefined;
  }

  /** Says that the ticks before the next frame were lost, and not skipped by the game. */
  markGap(): void {
    this.closeWindow();
    this.#nextNumber++;
  }

  #openWindow({ tick, schema }: Frame) {
    const state: OpenWindow = {
      ...startFrom(defaultBaseline(new WindowSchema(schema))),
      handles: new Map(),
      components: new Map(schema.components.map((component) => [component.name, component])),
    };
    const additions = schemaAdditions(this.header, schema);
    if (additions.length === 0) return { state, envelope: { window: tick, codec: STATE_CODEC } };

    const envelope = { window: tick, codec: GROWN_STATE_CODEC };
    const baseline = this.#nextNumber;
    const packed = zstdFrame(additions);
    const payload = concat([littleEndian(packed.length, 4), packed]);
    this.#send({ ...envelope, isBaseline: true, firstTick: tick, lastTick: tick, payload });
    return { state, envelope: { ...envelope, baseline } };
  }

  #closeChunk(): void {
    if (!this.#chunk) return;
    const { envelope, firstTick, lastTick, coder, notes } = this.#chunk;
    const payload = coder.finish();
    this.#send({ ...envelope, isBaseline: false, firstTick, lastTick, payload }, concat(notes));
    this.#chunk = undefined;
  }

  #send(
    whole: Omit<Chunk, "writer" | "track" | "number" | "partsBefore" | "partsAfter">,
    notes = NO_BYTES,
  ): void {
    const parts = split(whole.payload, MAX_CHUNK_BYTES);
    for (const [i, payload] of parts.entries()) {
      const place = { number: this.#nextNumber, partsBefore: i, partsAfter: parts.length - 1 - i };
      const chunk = { ...whole, ...place, writer: WRITER, track: MAIN_TRACK.id, payload };
      this.output(chunk, i === 0 ? notes : NO_BYTES);
      this.#nextNumber++;
    }
  }
}

class OpenChunk {
  readonly coder = new RangeEncoder();
  /** One for each frame. */
  readonly notes: Uint8Array[] = [];
  lastTick: number;

  readonly #frames: FrameWriter;
  #notesBytes = 0;

  constructor(
    window: OpenWindow,
    readonly envelope: Envelope,
    readonly firstTick: number,
  ) {
    this.#frames = new FrameWriter(this.coder, window);
    this.lastTick = firstTick;
  }

  get isFull(): boolean {
    const bytes = this.coder.size + this.#notesBytes;
    return bytes >= FULL_CHUNK_BYTES || this.notes.length === MAX_FRAMES_PER_CHUNK;
  }

  add(frame: Frame, notes: Uint8Array): void {
    this.#frames.write(frame);
    this.notes.push(notes);
    this.#notesBytes += notes.length;
    this.lastTick = frame.tick;
  }
}
