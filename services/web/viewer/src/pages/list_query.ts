// Turns the list's filters, as the address has them, into a query of the catalog.

import type { ListFilters } from "../address.js";

/** The address has all the tags in one parameter, with commas between them. */
export function joinTags(tags: readonly string[]): string {
  return tags.map((tag) => tag.replace(/[%,]/g, encodeURIComponent)).join(",");
}

export function splitTags(joined = ""): string[] {
  const tags = joined.split(",").filter(Boolean);
  return tags.map((tag) => tag.replace(/%25|%2C/gi, decodeURIComponent));
}

/** It is empty if the list is not narrowed at all. */
export function queryOf(filters: ListFilters): URLSearchParams {
  const query = new URLSearchParams();
  // These must match exactly, and a name may end in a space.
  for (const key of ["player", "game", "map"] as const) {
    if (filters[key]) query.set(key, filters[key]);
  }
  for (const key of ["search", "since", "until"] as const) {
    const value = filters[key]?.trim();
    if (value) query.set(key, value);
  }
  for (const tag of splitTags(filters.tags)) query.append("tag", tag);
  return query;
}
