import { SPEEDS } from "../match/playhead.js";
import { clamp, lerp } from "../numbers.js";
import type { Overview } from "../overview/overview.js";
import { isKill } from "./clips.js";
import type { Inspector } from "./inspector.js";
import type { Shortcut } from "./keys.js";
import type { WatchSession } from "./watch_session.js";

export const ZOOM_STEP = 1.4;

/** Returns the usual keys of a video player, and a few more for what video players lack. */
export function shortcutsFor(
  session: WatchSession,
  overview: Overview,
  inspector: Inspector,
): Shortcut[] {
  const { playhead } = session;
  // Two keys for one action. The first goes backwards and the second forwards.
  const pair = (
    keys: [string, string],
    description: string,
    action: (direction: 1 | -1) => void,
  ) => ({
    keys,
    description,
    action: (index: number) => action(index === 0 ? -1 : 1),
  });
  return [
    { keys: [" ", "k"], description: "Play or pause", action: () => session.togglePlay() },
    pair(["ArrowLeft", "ArrowRight"], "Back or on 5 seconds", (direction) =>
      session.skip(5 * direction),
    ),
    pair(["j", "l"], "Back or on 10 seconds", (direction) => session.skip(10 * direction)),
    pair([",", "."], "Back or on one frame", (direction) => session.step(direction)),
    pair(["<", ">"], "Slower or faster", (direction) => {
      const index = clamp(SPEEDS.indexOf(playhead.speed) + direction, 0, SPEEDS.length - 1);
      playhead.setSpeed(SPEEDS[index]);
    }),
    pair(["Home", "End"], "The start; the end, or live", (direction) => {
      if (direction < 0) playhead.seek(playhead.range.from);
      else playhead.goToEnd();
    }),
    {
      keys: Array.from({ length: 10 }, (_, digit) => String(digit)),
      shown: "0 – 9",
      description: "So many tenths of the way through",
      action: (tenths) =>
        playhead.seek(Math.round(lerp(playhead.range.from, playhead.range.to, tenths / 10))),
    },
    pair(["p", "n"], "The previous or next kill cam", (direction) =>
      playKillCam(session, direction),
    ),
    {
      keys: ["-", "+", "="],
      shown: "− +",
      description: "Zoom out or in",
      action: (index) => overview.zoom(index === 0 ? 1 / ZOOM_STEP : ZOOM_STEP),
    },
    { keys: ["r"], description: "Show the whole level", action: () => overview.showAll() },
    { keys: ["i"], description: "Show or hide fields", action: () => inspector.toggle() },
    { keys: ["f"], description: "Full screen", action: toggleFullScreen },
    {
      keys: ["Escape"],
      description: "Close the fields, leave a clip, or stop following",
      action: () => backOut(session),
    },
  ];
}

export function toggleFullScreen(): void {
  if (document.fullscreenElement) void document.exitFullscreen();
  else if (document.fullscreenEnabled) void document.documentElement.requestFullscreen();
}

function playKillCam(session: WatchSession, direction: 1 | -1): void {
  const { eventIndex, playhead, clipSubject: subject } = session;
  let index: number;
  if (isKill(subject)) {
    index = eventIndex.indexOf(subject) + direction;
  } else {
    const next = eventIndex.countKillsUpTo(playhead.tick);
    index = direction === 1 ? next : next - 1;
  }
  if (index >= 0 && index < eventIndex.kills.length) {
    session.playClip(session.killCam(eventIndex.kills[index]));
  }
}

function backOut(session: WatchSession): void {
  if (session.inspected !== undefined) session.inspected = undefined;
  else if (session.clip || session.playhead.bookmark) session.leaveClip();
  else session.followed = undefined;
}
