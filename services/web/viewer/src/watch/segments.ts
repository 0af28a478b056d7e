// Names a match's segments, which the page calls rounds, and moves between them.

import { hrefOf } from "../address.js";
import { type Child, h } from "../dom.js";
import type { Segment } from "../match/event_index.js";
import type { WatchSession } from "./watch_session.js";

/** For this long after a jump, playback still counts as being at the segment's start. */
const JUST_BEGUN_SECONDS = 2;

export function segmentTitle({ name, number }: Segment): string {
  return name || `Round #${number}`;
}

/** As in a music player, going back goes first to the start of the segment that is playing. */
export function jumpToSegment(session: WatchSession, direction: 1 | -1): void {
  const { eventIndex, playhead } = session;
  const current = eventIndex.segmentAt(playhead.tick);
  if (direction === 1) {
    const next = eventIndex.segments.at(current?.number ?? 0);
    if (next) playhead.seek(next.tick);
    return;
  }
  const graceSeconds = playhead.playing ? JUST_BEGUN_SECONDS * playhead.speed : 0;
  const graceTicks = graceSeconds * session.match.header.tickRate;
  const isAtStart = current && playhead.tick <= current.tick + graceTicks;
  const target = isAtStart ? eventIndex.segmentAt(current.tick - 1) : current;
  playhead.seek(target?.tick ?? playhead.range.from);
}

/** Creates a real link, so that it can be copied or opened in a tab. A plain click jumps here. */
export function segmentLink(
  session: WatchSession,
  { tick }: Segment,
  ...children: Child[]
): HTMLAnchorElement {
  const onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    session.playhead.seek(tick);
  };
  const address = session.addressOf({ ticks: { from: tick, to: tick } });
  return h("a", { href: hrefOf({ ...address, to: undefined }), onclick }, ...children);
}

export function segmentLabel(segment: Segment): Child[] {
  const details = [segment.name && `#${segment.number}`, segment.map].filter(Boolean).join(" · ");
  return [
    h("bdi", { className: "name" }, segmentTitle(segment)),
    " ",
    h("span", { className: "how" }, details),
  ];
}
