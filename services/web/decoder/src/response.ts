import { concat, utf8, viewOf } from "./bytes.js";
import { check, located, ReelError } from "./error.js";
import { readHeader } from "./header.js";
import { MAX_BLOCK_BYTES } from "./limits.js";
import type { Header, MatchEvent, TickRange } from "./match.js";
import { Message } from "./message.js";
import { readEvent, readTag, readTickRange } from "./notes.js";
import { readRun, type Run } from "./run.js";

/** Describes the range of a match that a stream holds. */
export interface Clip {
  readonly header: Header;
  /** The ticks that were asked for. The windows that cover them may begin earlier. */
  readonly ticks?: TickRange;
  /** The ticks of the whole match so far. */
  readonly recorded?: TickRange;
  /** A kill cam's death. */
  readonly subject?: MatchEvent;
  readonly tags: ReadonlyMap<string, string>;
  /** If the match is live: about how long there is between responses at its edge. */
  readonly livePeriodSeconds?: number;
}

export interface ReadResponse {
  /** In a stream's first response only. */
  readonly clip?: Clip;
  readonly runs: readonly Run[];
  /** What had to be left out, and why. */
  readonly damage: readonly ReelError[];
}

/** Reads one `reel.v1.ReadResponse`. A run that is not valid is left out, and listed as damage. */
export function readResponse(bytes: Uint8Array): ReadResponse {
  const message = new Message(bytes);
  const damage = message.repeatedBytes(3).map((text) => new ReelError("damaged", utf8(text)));
  const runs = message.repeated(2, (run) => {
    try {
      return [readRun(run)];
    } catch (error) {
      damage.push(located(`the window at tick ${run.int64(4)}`, error));
      return [];
    }
  });
  return { clip: message.optional(1, readClip), runs: runs.flat(), damage };
}

/** Reads a body of the HTTP API, in which each response comes after its length. */
export async function* readResponses(
  body: ReadableStream<Uint8Array>,
): AsyncGenerator<ReadResponse, void> {
  const reader = body.getReader();
  let pieces: Uint8Array[] = [];
  let held = 0;

  async function take(size: number): Promise<Uint8Array | undefined> {
    while (held < size) {
      const { done, value } = await reader.read();
      if (done) return undefined;
      pieces.push(value);
      held += value.length;
    }
    const bytes = concat(pieces);
    held -= size;
    pieces = held > 0 ? [bytes.subarray(size)] : [];
    return bytes.subarray(0, size);
  }

  const cutOff = new ReelError("cut-off", "the stream was cut off in the middle of a message");
  try {
    for (;;) {
      const prefix = await take(4);
      if (!prefix) break;
      const size = viewOf(prefix).getUint32(0);
      check(size <= MAX_BLOCK_BYTES, "a message is over 64 MiB");
      if (size === 0) continue; // A keep-alive.
      const message = await take(size);
      if (!message) throw cutOff;
      yield readResponse(message);
    }
    if (held > 0) throw cutOff;
  } finally {
    // It rejects only if the stream has failed, which `read` has already thrown.
    reader.cancel().catch(() => undefined);
  }
}

function readClip(message: Message): Clip {
  return {
    header: readHeader(message.bytes(1)),
    ticks: message.optional(2, readTickRange),
    subject: message.optional(3, readEvent),
    tags: new Map(message.repeated(4, readTag)),
    recorded: message.optional(5, readTickRange),
    livePeriodSeconds: message.double(6),
  };
}
