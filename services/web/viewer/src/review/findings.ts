// Puts a kill's measurements into words, and says what could not be measured or had to be assumed.

import type { LevelStatus } from "../level/level_store.js";
import type { Body } from "../space/bodies.js";
import { DEGREE, distance } from "../space/vector.js";
import type { Limit, Measurements, Reading } from "./measure.js";
import { PROBE_METRES } from "./sight.js";

export interface Finding {
  readonly label: string;
  readonly value: string;
  /** What exactly was measured, or why nothing was. */
  readonly detail: string;
}

export interface Circumstances {
  readonly killerName: string;
  readonly victimName: string;
  readonly tickRate: number;
  readonly level: LevelStatus;
  readonly fov: number;
  /** See `Scenery`. */
  readonly estimatedClearance?: number;
}

export interface Report {
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
}

const NOT_MEASURED = "not measured";
const NO_YAW = "The killer's yaw is not recorded.";
const LIMITS: Record<Limit, string> = {
  "look-back": "The look-back ends there.",
  recording: "The recording begins there.",
  round: "The round begins there.",
  gap: "There is a gap in the recording before that.",
  damage: "The recording cannot be read before that.",
};

export function reportOn(measurements: Measurements, circumstances: Circumstances): Report {
  const { killerName, victimName } = circumstances;
  const atKill = measurements.readings.at(0);
  if (!atKill) return only("The moment of this kill is lost or damaged, so nothing is measured.");
  const { killer, victim } = atKill;
  if (!killer || !victim) {
    const name = killer ? victimName : killerName;
    return only(`${name} is not in the recording at this kill, so nothing is measured.`);
  }
  const findings = [distanceFinding(killer, victim)];
  if (killer.dead || victim.dead) {
    const name = killer.dead ? killerName : victimName;
    return { findings, notes: [`${name} was dead by then, so aim and sight are not measured.`] };
  }
  findings.push(aimFinding(atKill), turnFinding(measurements, circumstances));
  findings.push(...sightFindings(measurements, circumstances));
  const notes = [
    lagNote(atKill, circumstances),
    killer.yaw !== undefined &&
      killer.pitch === undefined &&
      "Pitch is not recorded, so aim, turn and the screen are measured by yaw alone.",
    measurements.limit !== "look-back" && shortLookBackNote(measurements, circumstances),
    shapeNote(killer, victim, circumstances),
    atKill.sight && sightNote(),
    "All of this is at the moment of the death. A rocket or a grenade was fired earlier.",
  ];
  return { findings, notes: notes.filter((note) => typeof note === "string") };
}

export function only(note: string): Report {
  return { findings: [], notes: [note] };
}

function distanceFinding(killer: Body, victim: Body): Finding {
  const value = `${distance(killer.position, victim.position).toFixed(1)} m`;
  return { label: "Distance", value, detail: "" };
}

function aimFinding({ aimError, isAimOnBody }: Reading): Finding {
  const label = "Aim error";
  if (aimError === undefined) return { label, value: NOT_MEASURED, detail: NO_YAW };
  const detail = `From the victim's middle, and ${isAimOnBody ? "on" : "off"} their box.`;
  return { label, value: `${aimError.toFixed(1)}°`, detail };
}

function turnFinding({ readings }: Measurements, { tickRate }: Circumstances): Finding {
  const label = "Fastest turn";
  const [atKill] = readings;
  const speedOf = ({ turnSpeed = -1 }: Reading) => turnSpeed;
  const fastest = readings.reduce((a, b) => (speedOf(b) > speedOf(a) ? b : a));
  if (fastest.turnSpeed === undefined) {
    const detail = atKill.killer?.yaw === undefined ? NO_YAW : "There is no earlier frame.";
    return { label, value: NOT_MEASURED, detail };
  }
  const when = fastest === atKill ? "At" : `${seconds(atKill, fastest, tickRate)} before`;
  const detail = fastest.turnSpeed > 0 ? `${when} the kill.` : "";
  return { label, value: `${fastest.turnSpeed.toFixed(0)}°/s`, detail };
}

function sightFindings(measurements: Measurements, circumstances: Circumstances): Finding[] {
  const { level, fov, tickRate } = circumstances;
  const [{ sight, killer }] = measurements.readings;
  const label = "In sight";
  if (!sight) {
    const detail =
      level === "none" ? "There is no level for this map." : "The level could not be used.";
    return [{ label, value: NOT_MEASURED, detail }];
  }
  const isClear = (reading: Reading) => reading.sight === "clear" || isOnScreen(reading);
  if (sight === "blocked") {
    const last = measurements.readings.find(isClear);
    const since = last
      ? `It was last clear ${seconds(measurements.readings[0], last, tickRate)} before.`
      : "It was clear on none of the frames measured.";
    const detail = `The level blocks the line to every part of the victim. ${since}`;
    return [{ label, value: "out of sight", detail }];
  }

  const line = "An unobstructed line to any part of the victim, whichever way the killer faced.";
  const inSight = runFinding(label, line, isClear, measurements, tickRate);
  if (killer?.yaw === undefined) return [inSight];
  const degrees = Number((fov / DEGREE).toFixed(1));
  const screen = `In sight and within a 16:9 view ${degrees}° high, which is assumed.`;
  if (sight === "clear") return [inSight, { label: "On screen", value: "no", detail: screen }];
  return [inSight, runFinding("On screen", screen, isOnScreen, measurements, tickRate)];
}

function isOnScreen({ sight }: Reading): boolean {
  return sight === "onScreen";
}

/** Says for how long `holds` had been true without a break. It must be true at the kill. */
function runFinding(
  label: string,
  definition: string,
  holds: (reading: Reading) => boolean,
  { readings, limit }: Measurements,
  tickRate: number,
): Finding {
  const count = readings.findIndex((reading) => !holds(reading));
  const before = count < 0 ? undefined : readings[count];
  const first = readings[(count < 0 ? readings.length : count) - 1];
  const time = seconds(readings[0], first, tickRate);
  if (before?.killer && before.victim) {
    const spawn = before.sight ? "" : " Before that, one of them was dead.";
    return { label, value: time, detail: definition + spawn };
  }
  const reason = before ? "Before that, one of them is not in the recording." : LIMITS[limit];
  return { label, value: `at least ${time}`, detail: `${definition} ${reason}` };
}

function lagNote({ killer, lag }: Reading, { killerName, victimName, tickRate }: Circumstances) {
  if (killer?.actor.viewLag === undefined) {
    return `No view_lag is recorded, so ${victimName} is where the recording has them. If the game compensates for lag, an honest shot can look like a miss.`;
  }
  const ms = ((1000 * lag) / tickRate).toFixed(0);
  return `${victimName} is where ${killerName} saw them, ${ms} ms behind the server.`;
}

function shortLookBackNote({ readings, limit }: Measurements, { tickRate }: Circumstances): string {
  const time = seconds(readings[0], readings[readings.length - 1], tickRate);
  return `Only the last ${time} are measured. ${LIMITS[limit]}`;
}

function shapeNote(killer: Body, victim: Body, { estimatedClearance }: Circumstances) {
  const { eye, bottom: killersFeet } = killer.shape;
  const { top, bottom, radius } = victim.shape;
  const assumed = [
    victim.actor.bottom === undefined && feetText(estimatedClearance),
    killer.actor.eyeHeight === undefined && `eyes ${metres(eye - killersFeet)} above the feet`,
    victim.actor.top === undefined && `a body ${metres(top - bottom)} tall`,
    victim.actor.radius === undefined && `a body ${metres(2 * radius)} wide`,
  ].filter(Boolean);
  return assumed.length > 0 && `Not recorded, and so assumed: ${assumed.join(", ")}.`;
}

function feetText(estimatedClearance: number | undefined): string {
  if (estimatedClearance === undefined) return "feet at the position";
  const where = estimatedClearance < 0.005 ? "at" : `${metres(estimatedClearance)} below`;
  return `feet ${where} the position (from how players stand on the level)`;
}

function sightNote(): string {
  return `Sight is tried at points ${100 * PROBE_METRES} cm apart on the victim's box. Glass and grates do not block it. Nor do doors, smoke or other players, since things that move are not in the level.`;
}

function seconds(later: Reading, earlier: Reading, tickRate: number): string {
  return `${((later.tick - earlier.tick) / tickRate).toFixed(2)} s`;
}

function metres(length: number): string {
  return `${length.toFixed(2)} m`;
}
