/** Keeps a time such as 0.29, which a float holds as 0.28999…, from being rounded down. */
const ROUNDING_SLACK = 1e-6;

/** Formats a time as 4:07 or 1:04:07, or with two decimals as 4:07.25. */
export function formatClock(seconds: number, decimals = 0): string {
  const unitsPerSecond = 10 ** decimals;
  const units = Math.floor(Math.max(0, seconds) * unitsPerSecond + ROUNDING_SLACK);
  const wholeSeconds = Math.floor(units / unitsPerSecond);
  const minutes = Math.floor(wholeSeconds / 60);
  const hours = Math.floor(wholeSeconds / 3600);

  const head = wholeSeconds < 3600 ? String(minutes) : `${hours}:${zeroPad(minutes % 60, 2)}`;
  const fraction = decimals > 0 ? `.${zeroPad(units % unitsPerSecond, decimals)}` : "";
  return `${head}:${zeroPad(wholeSeconds % 60, 2)}${fraction}`;
}

function zeroPad(value: number, digits: number): string {
  return String(value).padStart(digits, "0");
}

/** Parses the output of `formatClock`, or a number of seconds. Returns NaN for anything else. */
export function parseClock(text: string): number {
  const time = /^((?:\d+:){0,2}\d*\.?\d+)s?$/.exec(text.trim())?.[1];
  if (time === undefined) return NaN;
  return time.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

export function formatBytes(bytes: number): string {
  if (bytes < 999_500) return `${Math.max(1, Math.round(bytes / 1e3))} KB`;
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatDateTime(ms: number): string {
  return new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** Returns an error's message with a capital letter and a full stop. */
export function errorSentence(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}
