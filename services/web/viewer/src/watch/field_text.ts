import type { Field, Scalar, Value } from "@reel/decoder";

const MOST_ELEMENTS = 64;
const MOST_CHARACTERS = 512;

/** A value as it was recorded, cut short if it is very long. */
export function fieldText(field: Field, value: Value): string {
  if (!isList(value)) return scalarText(field, value);
  const shown = value.slice(0, MOST_ELEMENTS).map((element) => scalarText(field, element));
  if (value.length > MOST_ELEMENTS) shown.push(`… ${value.length} in all`);
  return `[${shown.join(", ")}]`;
}

/** What a scaled position or angle comes to, or nothing for any other field. */
export function measureText({ role, scale }: Field, value: Value): string {
  if (scale === 1 || typeof value !== "number") return "";
  if (role.startsWith("position.")) return `${(value * scale).toFixed(2)} m`;
  return role === "yaw" || role === "pitch" ? `${(value * scale).toFixed(1)}°` : "";
}

function isList(value: Value): value is readonly Scalar[] {
  return Array.isArray(value);
}

function scalarText({ type }: Field, value: Scalar): string {
  if (value instanceof Uint8Array) {
    const hex = Array.from(value.subarray(0, MOST_ELEMENTS), (b) =>
      b.toString(16).padStart(2, "0"),
    );
    return `<${hex.join(" ")}${value.length > MOST_ELEMENTS ? ` … ${value.length} bytes` : ""}>`;
  }
  if (typeof value === "string") {
    return JSON.stringify(
      value.length > MOST_CHARACTERS ? `${value.slice(0, MOST_CHARACTERS)}…` : value,
    );
  }
  if (Object.is(value, -0)) return "-0";
  return String(type === "float" ? shortest(Number(value)) : value);
}

/** The fewest digits that are still the same float. */
function shortest(float: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const rounded = Number(float.toPrecision(digits));
    if (Math.fround(rounded) === float) return rounded;
  }
  return float;
}
