// All of the viewer's state is in the fragment, which a browser never sends to a server.

/** A place in a match. Times are in seconds from its first tick. */
export interface Moment {
  readonly t?: number;
  /** Makes it a clip, which plays from `t` and stops here. */
  readonly to?: number;
  readonly follow?: string;
}

export interface Address extends Moment {
  readonly match?: string;
  readonly search?: string;
  /** The name of a file that was opened, which only this page has. */
  readonly file?: string;
}

export function parseAddress(fragment: string): Address {
  const parameters = parametersOf(fragment);
  const text = (key: string) => parameters.get(key) ?? undefined;
  const seconds = (key: string) => {
    const value = Number.parseFloat(text(key) ?? "");
    return Number.isFinite(value) ? value : undefined;
  };
  return {
    match: text("match"),
    search: text("search"),
    file: text("file"),
    t: seconds("t"),
    to: seconds("to"),
    follow: text("follow"),
  };
}

export function hrefOf(address: Address): string {
  const parameters = new URLSearchParams();
  for (const key of ["match", "file", "search", "t", "to", "follow"] as const) {
    const value = address[key];
    if (value !== undefined && value !== "") parameters.set(key, String(value));
  }
  return `#${parameters.toString()}`;
}

/** Changes the address bar, with no entry in the history and no `hashchange`. */
export function replaceAddress(address: Address): void {
  const href = hrefOf(address);
  if (href !== (location.hash || "#")) history.replaceState(null, "", href);
}

/** Takes a token out of the address bar, so that a link that is shared does not carry it. */
export function takeTokenFromAddress(): string | undefined {
  const token = parametersOf(location.hash).get("token");
  if (token === null) return undefined;
  replaceAddress(parseAddress(location.hash));
  return token;
}

function parametersOf(fragment: string): URLSearchParams {
  return new URLSearchParams(fragment.replace(/^#/, ""));
}
