// All of the viewer's state is in the fragment, which a browser never sends to a server.

/** A position in a match. Times count from its first tick, and are kept as the URL gives them. */
export interface Moment {
  readonly t?: string;
  /** If set, this is a clip, which plays from `t` and stops here. */
  readonly to?: string;
  /** The id of the player whom the camera follows. */
  readonly follow?: string;
  /** If the clip is a kill cam, the id of the player who dies. */
  readonly victim?: string;
  /** The kill that is under review, as its tick and its victim's id: "1520-bo". */
  readonly kill?: string;
}

/** How a match is looked at. See `ViewSettings`. */
export interface ViewAddress {
  readonly view?: string;
  readonly camera?: string;
  readonly xray?: string;
  readonly floor?: string;
  readonly fov?: string;
}

/** What the list of matches is narrowed to. */
export interface ListFilters {
  readonly search?: string;
  readonly player?: string;
  readonly game?: string;
  readonly map?: string;
  readonly tags?: string;
  readonly since?: string;
  readonly until?: string;
}

/** The parameters in the URL's fragment. */
export interface Address extends Moment, ViewAddress, ListFilters {
  readonly match?: string;
  /** The id of a link, which is a shared moment that plays with no token. */
  readonly link?: string;
  /** The name of a local file. Only the tab that opened it can play it. */
  readonly file?: string;
  /** Tells apart files that have the same name. */
  readonly stamp?: string;
  /** The id of another match, whose names for the fields are shown in place of this one's. */
  readonly schema?: string;
}

const KEYS = [
  "match",
  "link",
  "file",
  "stamp",
  "schema",
  "search",
  "player",
  "game",
  "map",
  "tags",
  "since",
  "until",
  "t",
  "to",
  "follow",
  "victim",
  "kill",
  "view",
  "camera",
  "xray",
  "floor",
  "fov",
] as const;

export function parseAddress(fragment: string): Address {
  const parameters = parametersOf(fragment);
  const given = KEYS.filter((key) => parameters.get(key));
  return Object.fromEntries(given.map((key) => [key, parameters.get(key)]));
}

export function hrefOf(address: Address): string {
  const parameters = new URLSearchParams();
  for (const key of KEYS) {
    const value = address[key];
    if (value) parameters.set(key, value);
  }
  return `#${parameters.toString()}`;
}

/** Keeps the part of an address that says what to open, and drops the moment. */
export function matchAddressOf({ match, link, file, stamp, schema }: Address): Address {
  return { match, link, file, stamp, schema };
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
