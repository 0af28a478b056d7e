export type ReelErrorCode =
  "not-a-replay" | "newer-version" | "unknown-codec" | "cut-off" | "damaged";

/** What is wrong with some bytes. It is thrown if nothing can be read, and else listed as damage. */
export class ReelError extends Error {
  override readonly name = "ReelError";

  constructor(
    readonly code: ReelErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function check(holds: boolean, otherwise: string): asserts holds {
  if (!holds) throw new ReelError("damaged", otherwise);
}

/** Adds a location to a `ReelError`. Any other error is a bug, and is thrown again. */
export function located(where: string, error: unknown): ReelError {
  if (!(error instanceof ReelError)) throw error;
  return new ReelError(error.code, `${where}: ${error.message}`);
}

/** Runs a library's parser, all of whose errors mean that the bytes are bad. */
export function parsing<T>(what: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof ReelError ? error : new ReelError("damaged", `${what} is malformed`);
  }
}
