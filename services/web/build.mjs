// Bundles the viewer: node build.mjs [OUTDIR]

import { resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));

const common = {
  absWorkingDir: here,
  outdir: argv[2] ? resolve(argv[2]) : "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome105", "firefox115", "safari16"],
  logLevel: "warning",
};

await build({
  ...common,
  entryPoints: {
    index: "viewer/src/index.html",
    icon: "viewer/src/icon.svg",
    viewer: "viewer/src/main.ts",
  },
  loader: { ".html": "copy", ".svg": "copy" },
  splitting: true, // What is imported with import() is a file of its own, and loads when it is needed.
});

// Each worker is whole in itself. If it shared code with the page, that would cut the page's script
// into more files, which the first picture would have to wait for.
await build({
  ...common,
  entryPoints: {
    heat_map_worker: "viewer/src/overview/heat_map_worker.ts",
    level_worker: "viewer/src/level/level_worker.ts",
    obstacles_worker: "viewer/src/level/obstacles_worker.ts",
  },
  external: ["node:*"], // Only glTF Transform's reader for Node imports these, and it is not used.
});
