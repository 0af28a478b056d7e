// Bundles the viewer: node build.mjs [OUTDIR]

import { resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));

await build({
  absWorkingDir: here,
  entryPoints: {
    index: "viewer/src/index.html",
    icon: "viewer/src/icon.svg",
    viewer: "viewer/src/main.ts",
    worker: "viewer/src/overview/heat_map_worker.ts",
  },
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: argv[2] ? resolve(argv[2]) : "dist",
  bundle: true,
  splitting: true, // What is imported with import() is a file of its own, and loads when it is needed.
  minify: true,
  format: "esm",
  target: ["chrome105", "firefox115", "safari16"],
  logLevel: "warning",
});
