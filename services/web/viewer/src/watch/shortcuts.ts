import { SPEEDS } from "../match/playhead.js";
import { clamp, lerp } from "../numbers.js";
import type { Overview } from "../overview/overview.js";
import { isKill } from "./clips.js";
import type { Inspector } from "./inspector.js";
import type { Shortcut } from "./keys.js";
import type { Viewing } from "./watch_session.js";

export const ZOOM_STEP = 1.4;

/** The keys that video players use, and a few for what they lack. */
export function shortcutsFor(
  viewing: Viewing,
  overview: Overview,
  inspector: Inspector,
): Shortcut[] {
  const { playhead } = viewing;
  const pair = (keys: [string, string], does: string, act: (direction: 1 | -1) => void) => ({
    keys,
    does,
    act: (index: number) => act(index === 0 ? -1 : 1),
  });
  return [
    { keys: [" ", "k"], does: "Play or pause", act: () => viewing.togglePlay() },
    pair(["ArrowLeft", "ArrowRight"], "Back or on 5 seconds", (way) => viewing.skip(5 * way)),
    pair(["j", "l"], "Back or on 10 seconds", (way) => viewing.skip(10 * way)),
    pair([",", "."], "Back or on one frame", (way) => viewing.step(way)),
    pair(["<", ">"], "Slower or faster", (way) => {
      playhead.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(playhead.speed) + way, 0, SPEEDS.length - 1)]);
    }),
    pair(["Home", "End"], "The start; the end, or live", (way) => {
      if (way < 0) playhead.seek(playhead.range.from);
      else playhead.goToEnd();
    }),
    {
      keys: Array.from({ length: 10 }, (_, digit) => String(digit)),
      shown: "0 – 9",
      does: "So many tenths of the way through",
      act: (tenths) =>
        playhead.seek(Math.round(lerp(playhead.range.from, playhead.range.to, tenths / 10))),
    },
    pair(["p", "n"], "The previous or next kill cam", (way) => playKillCam(viewing, way)),
    {
      keys: ["-", "+", "="],
      shown: "− +",
      does: "Zoom out or in",
      act: (index) => overview.zoom(index === 0 ? 1 / ZOOM_STEP : ZOOM_STEP),
    },
    { keys: ["r"], does: "Show the whole level", act: () => overview.showAll() },
    { keys: ["i"], does: "Show or hide fields", act: () => inspector.toggle() },
    { keys: ["f"], does: "Full screen", act: toggleFullScreen },
    {
      keys: ["Escape"],
      does: "Close the fields, leave a clip, or stop following",
      act: () => backOut(viewing),
    },
  ];
}

export function toggleFullScreen(): void {
  if (document.fullscreenElement) void document.exitFullscreen();
  else if (document.fullscreenEnabled) void document.documentElement.requestFullscreen();
}

function playKillCam(viewing: Viewing, direction: 1 | -1): void {
  const { story, playhead, clipSubject: subject } = viewing;
  const next = story.killsThrough(playhead.tick);
  const index = isKill(subject)
    ? story.indexOf(subject) + direction
    : next + Math.min(direction, 0);
  if (index >= 0 && index < story.kills.length)
    viewing.playClip(viewing.killCam(story.kills[index]));
}

function backOut(viewing: Viewing): void {
  if (viewing.inspected !== undefined) viewing.inspected = undefined;
  else if (viewing.clip || viewing.playhead.bookmark) viewing.leaveClip();
  else viewing.followed = undefined;
}
