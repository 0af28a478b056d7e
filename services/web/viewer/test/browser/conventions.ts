// How each engine writes down a place and a direction.

/** In metres east, north and up. */
export type Place = readonly [east: number, north: number, up: number];

export interface Convention {
  readonly axes: string | object;
  /** The game's axis that runs north or south. A game that is seen from the side lacks it. */
  readonly depth: string;
  position(place: Place): Record<string, number>;
  /** Takes a compass bearing, which is clockwise from north. */
  yaw(bearing: number): number;
  /** Takes the angle above the horizon. */
  pitch(elevation: number): number;
}

export const CONVENTIONS: Record<string, Convention> = {
  quake: {
    axes: "quake",
    depth: "y",
    position: ([east, north, up]) => ({ x: east, y: north, z: up }),
    yaw: (bearing) => 90 - bearing,
    pitch: (elevation) => -elevation,
  },
  unity: {
    axes: "unity",
    depth: "z",
    position: ([east, north, up]) => ({ x: east, y: up, z: north }),
    yaw: (bearing) => bearing,
    pitch: (elevation) => -elevation,
  },
  unreal: {
    axes: "unreal",
    depth: "y",
    position: ([east, north, up]) => ({ x: east, y: -north, z: up }),
    yaw: (bearing) => bearing - 90,
    pitch: (elevation) => elevation,
  },
  godot: {
    axes: "godot",
    depth: "z",
    position: ([east, north, up]) => ({ x: east, y: up, z: -north }),
    yaw: (bearing) => -bearing,
    pitch: (elevation) => elevation,
  },
  "x-down": {
    axes: { up: "-x", handedness: "right", forward: "z", pitch: "up" },
    depth: "z",
    position: ([east, north, up]) => ({ x: -up, y: east, z: -north }),
    yaw: (bearing) => 180 - bearing,
    pitch: (elevation) => elevation,
  },
};
