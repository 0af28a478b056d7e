import type { Field, Scalar, Value } from "@reel/decoder";

const MAX_ELEMENTS = 64;
const MAX_CHARACTERS = 512;
/** This many significant digits identify any 32-bit float. */
const MAX_FLOAT_DIGITS = 9;

/** Formats a value as it was recorded, and cuts it short if it is very long. */
export function fieldText(field: Field, value: Value): string {
  if (!isList(value)) return scalarText(field, value);
  const shown = value.slice(0, MAX_ELEMENTS).map((element) => scalarText(field, element));
  if (value.length > MAX_ELEMENTS) shown.push(`… ${value.length} in all`);
  return `[${shown.join(", ")}]`;
}

/**
 * Formats a scaled position in metres, or a scaled angle in degrees. Returns "" for other
 * fields.
 */
export function measureText({ role, scale }: Field, value: Value): string {
  if (scale === 1 || typeof value !== "number") return "";
  if (role.startsWith("position.")) return `${(value * scale).toFixed(2)} m`;
  return role === "yaw" || role === "pitch" ? `${(value * scale).toFixed(1)}°` : "";
}

function isList(value: Value): value is readonly Scalar[] {
  return Array.isArray(value);
}

function scalarText({ type }: Field, value: Scalar): string {
  if (value instanceof Uint8Array) return bytesText(value);
  if (typeof value === "string") {
    const shown = value.length > MAX_CHARACTERS ? `${value.slice(0, MAX_CHARACTERS)}…` : value;
    return JSON.stringify(shown);
  }
  if (Object.is(value, -0)) return "-0";
  return String(type === "float" ? shortestFloat(Number(value)) : value);
}

function bytesText(bytes: Uint8Array): string {
  const shown = bytes.subarray(0, MAX_ELEMENTS);
  const hex = Array.from(shown, (byte) => byte.toString(16).padStart(2, "0"));
  const suffix = bytes.length > MAX_ELEMENTS ? ` … ${bytes.length} bytes` : "";
  return `<${hex.join(" ")}${suffix}>`;
}

/** Rounds to the fewest digits that still identify the same 32-bit float. */
function shortestFloat(float: number): number {
  for (let digits = 1; digits <= MAX_FLOAT_DIGITS; digits++) {
    const rounded = Number(float.toPrecision(digits));
    if (Math.fround(rounded) === float) return rounded;
  }
  return float;
}
