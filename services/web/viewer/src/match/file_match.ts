import { type Header, ReelFile, type RosterEntry } from "@reel/decoder";

import { Cast } from "./actor_reader.js";
import { type Facts, type Match, type PackedWindow, WindowCache } from "./match.js";

/** A .reel file on the user's machine, which never leaves it. */
export class FileMatch implements Match {
  readonly header: Header;
  readonly facts: Facts;
  readonly trouble?: Error;
  readonly liveLagSeconds = 0;

  readonly #windows = new WindowCache();

  private constructor(private readonly file: ReelFile) {
    this.header = file.header;
    this.trouble = file.damage.at(-1);
    this.facts = {
      state: "complete",
      ticks: file.ticks,
      gaps: file.gaps,
      windows: file.windows,
      indexed: true,
      roster: [...openingRoster(file), ...file.roster],
      events: file.events,
      subject: file.tags.get("reel.subject"),
    };
  }

  static async open(blob: Blob): Promise<FileMatch> {
    const file = new ReelFile(new Uint8Array(await blob.arrayBuffer()));
    if (!file.ticks) throw file.damage.at(-1) ?? new Error("it has no frames");
    return new FileMatch(file);
  }

  window(tick: number): PackedWindow {
    return this.#windows.obtain(tick, (window) => {
      Object.assign(window, this.file.read(tick), { complete: true });
    });
  }
}

/** A clip that was cut from a match lists only its own changes, so its first frame says the rest. */
function openingRoster(file: ReelFile): RosterEntry[] {
  const frame = file.frames().next().value;
  if (!frame) return [];
  const players = new Cast(file.header).playersIn(frame).values();
  return Array.from(players, ({ player, name, team }) => ({
    player,
    name,
    team,
    since: frame.tick,
    away: false,
  }));
}
