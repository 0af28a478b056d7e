// Bundles the viewer: node build.mjs [OUTDIR]

import { relative, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));

const MAIN = "viewer/src/main.ts";

/**
 * esbuild makes a file for each combination of parts that share some code, which would cut the page's
 * own script into many small files that compress badly. This has every lazy part depend on the whole
 * page, which has loaded by then anyway, so that the page stays in one piece.
 */
const keepPageWhole = {
  name: "keep-page-whole",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      return { namespace: "lazy", path: relative(here, resolve(resolveDir, path)) };
    });
    bundler.onLoad({ namespace: "lazy", filter: /./ }, ({ path }) => ({
      contents: `import "./${MAIN}"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: here,
    }));
  },
};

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
    viewer: "viewer/src/styles/viewer.css",
  },
  loader: { ".html": "copy", ".svg": "copy" },
});

await build({
  ...common,
  entryPoints: { viewer: MAIN },
  loader: { ".css": "empty" }, // Otherwise each lazy part would get its own copy of the styles.
  splitting: true, // What is imported with import() is a file of its own, and loads when it is needed.
  plugins: [keepPageWhole],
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
