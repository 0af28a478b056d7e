// Makes, lists and withdraws the links that play a moment with no token.

import { ReelFile, type TickRange } from "@reel/decoder";

import { cutClip } from "../../../decoder/src/encoder/cut_clip.js";
import { type ApiClient, matchPath } from "../api.js";

/** The most that the service takes. */
const MAX_LINK_BYTES = 4_000_000;

export interface LinkJson {
  readonly link: string;
  /** Null if the service does not know where its viewer is. */
  readonly url: string | null;
  readonly expires_ms: number;
  readonly from_tick: number;
  readonly to_tick: number;
}

export interface LinkRequest {
  readonly ticks: TickRange;
  /** The id of the player to follow. */
  readonly follow?: string;
  /** How long the link works, such as "7d". */
  readonly ttl: string;
}

/** The links of one match. Every method takes an admin's token. */
export class Links {
  readonly #path: string;

  constructor(
    match: string,
    private readonly client: ApiClient,
  ) {
    this.#path = matchPath(match);
  }

  async list(): Promise<readonly LinkJson[]> {
    const { items } = await this.client.getPages<LinkJson>(`${this.#path}/links`);
    return items;
  }

  /** The service never decodes, so the moment is cut here. `windows` are the match's. */
  async create({ ticks, follow, ttl }: LinkRequest, windows: readonly number[]): Promise<LinkJson> {
    const source = await this.#downloadPublicTracks(ticks, windows);
    const { signal } = this.client;
    const clip = await cutClip(source, {
      ticks,
      subject: follow,
      maxBytes: MAX_LINK_BYTES,
      signal,
    });
    const body = new Blob([clip.slice()], { type: "application/vnd.reel" });
    const response = await this.client.send("POST", `${this.#path}/links?ttl=${ttl}`, body);
    const link = (await response.json()) as Omit<LinkJson, "from_tick" | "to_tick">;
    return { ...link, from_tick: ticks.from, to_tick: ticks.to };
  }

  async withdraw({ link }: LinkJson): Promise<void> {
    await this.client.send("DELETE", `v1/links/${encodeURIComponent(link)}`);
  }

  /**
   * The download runs on to the next window. Only a later frame tells a tick that the game skipped
   * from one that was lost.
   */
  async #downloadPublicTracks(ticks: TickRange, windows: readonly number[]): Promise<Uint8Array> {
    const query = new URLSearchParams({ audience: "all", from: String(ticks.from) });
    const nextWindow = windows.find((first) => first > ticks.to);
    if (nextWindow !== undefined) query.set("to", String(nextWindow));
    const response = await this.client.get(`${this.#path}/replay.reel?${query.toString()}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    // Once tracks are merged, the service can no longer leave the private ones out.
    if (new ReelFile(bytes).tracks.some(({ audience }) => audience !== "all")) {
      throw new Error("the service sent private tracks, so no link was made");
    }
    return bytes;
  }
}
