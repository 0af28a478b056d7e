import { SPEEDS } from "../match/playhead.js";
import { clamp, lerp } from "../numbers.js";
import { isKill } from "./clips.js";
import type { Inspector } from "./inspector.js";
import type { Shortcut } from "./keys.js";
import type { ReviewSlot } from "./review_slot.js";
import { jumpToSegment } from "./segments.js";
import type { Stage } from "./stage.js";
import type { WatchSession } from "./watch_session.js";

export const ZOOM_STEP = 1.4;

/** The 3D view listens for these itself, since they act for as long as they are held. */
export const HELD_KEYS = [
  { keys: ["w", "a", "s", "d"], description: "Move the free camera" },
  { keys: ["q", "e"], description: "Lower or raise the free camera" },
  { keys: [], shown: "Shift + arrows", description: "Turn the free or the following camera" },
];

/** Returns the usual keys of a video player, and a few more for what video players lack. */
export function shortcutsFor(
  session: WatchSession,
  stage: Stage,
  inspector: Inspector,
  review: ReviewSlot,
): Shortcut[] {
  const { playhead, view } = session;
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
    pair(["[", "]"], "The previous or next round", (direction) =>
      jumpToSegment(session, direction),
    ),
    pair(["p", "n"], "The previous or next kill cam, or kill to review", (direction) => {
      if (session.reviewed) review.step(direction);
      else playKillCam(session, direction);
    }),
    { keys: ["m"], description: "Review a kill, or stop", action: () => review.toggle() },
    { keys: ["v"], description: "The next view", action: () => stage.nextMode() },
    {
      keys: ["x"],
      description: "Show players through walls, or stop",
      action: () => {
        view.seeThrough = !view.seeThrough;
      },
    },
    pair(["PageDown", "PageUp"], "The floor below or above", (direction) =>
      stage.overview.stepFloor(direction),
    ),
    {
      keys: ["o"],
      description: "Choose the floor automatically",
      action: () => {
        view.floor = undefined;
      },
    },
    {
      keys: ["-", "+", "="],
      shown: "− +",
      description: "Zoom out or in",
      action: (index) => stage.picture.zoom(index === 0 ? 1 / ZOOM_STEP : ZOOM_STEP),
    },
    {
      keys: ["r"],
      description: "Show the whole level, or reset the 3D camera",
      action: () => stage.picture.resetCamera(),
    },
    { keys: ["i"], description: "Show or hide fields", action: () => inspector.toggle() },
    { keys: ["f"], description: "Full screen", action: toggleFullScreen },
    {
      keys: ["Escape"],
      description: "Close a panel, leave a clip, or stop following",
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
  else if (session.reviewed) session.reviewed = undefined;
  else if (session.clip || session.playhead.bookmark) session.leaveClip();
  else session.followed = undefined;
}
