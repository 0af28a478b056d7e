/** As in 4:07, 1:04:07, or with two decimals 4:07.25. */
export function clock(seconds: number, decimals = 0): string {
  const unit = 10 ** decimals;
  const units = Math.floor(Math.max(0, seconds) * unit + 1e-6);
  const whole = Math.floor(units / unit);
  const two = (part: number) => String(Math.floor(part) % 60).padStart(2, "0");
  const head =
    whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${two(whole / 60)}`;
  const fraction = decimals > 0 ? `.${String(units % unit).padStart(decimals, "0")}` : "";
  return `${head}:${two(whole)}${fraction}`;
}

/** The seconds in what `clock` writes, or in a plain number of them. NaN for anything else. */
export function parseClock(text: string): number {
  const time = /^((?:\d+:){0,2}\d*\.?\d+)s?$/.exec(text.trim())?.[1];
  return time?.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0) ?? NaN;
}

export function byteSize(bytes: number): string {
  if (bytes < 999_500) return `${Math.max(1, Math.round(bytes / 1e3))} KB`;
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

export function dateAndTime(ms: number): string {
  return new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** Makes a sentence of what an error says. */
export function sentence(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}
