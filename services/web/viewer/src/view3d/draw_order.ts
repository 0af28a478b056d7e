/** Values of `renderOrder`. The level has 0, and whatever is `transparent` follows all that is not. */
export const DrawOrder = {
  /** For what must be tested against the level's depth alone, and not against other players'. */
  againstLevel: 1,
  solid: 2,
  overlay: 3,
} as const;
