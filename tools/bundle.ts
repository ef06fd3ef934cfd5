// Bundles the site's scripts and styles. Trunk runs this for every build.
import { type BuildOptions, buildSync } from "esbuild";

const outdir = process.argv[2];
if (!outdir) throw new Error("Name the folder of the site.");

const common = { bundle: true, minify: true, logLevel: "warning" } satisfies BuildOptions;
const styles = (name: string): string | undefined =>
  buildSync({ ...common, entryPoints: [`assets/styles/${name}.css`], write: false }).outputFiles[0]?.text;

buildSync({
  ...common,
  outdir,
  format: "esm",
  entryPoints: {
    styles: "assets/styles/index.css",
    "start-first": "assets/start/start-first.ts",
    "start-worker": "assets/start/start-worker.ts",
    library: "assets/library/index.ts",
    snippet: "assets/widget/mounting.ts",
    "snippet-worker": "assets/widget/snippet-worker.ts",
  },
  // wasm-bindgen writes these.
  external: ["./page.js", "./worker.js", "./python.js"],
  define: { STYLES: JSON.stringify({ snippet: styles("snippet"), page: styles("snippet-page") }) },
});
// It is split into start-page.js, page-languages.js for later, and page-chunk.js with what those two share.
buildSync({
  ...common,
  outdir,
  format: "esm",
  entryPoints: ["assets/start/start-page.ts"],
  external: ["./page.js"],
  splitting: true,
  chunkNames: "page-[name]",
});
// A classic script, which every site generator can include.
buildSync({ ...common, outdir, format: "iife", entryPoints: ["assets/widget/widget.ts"] });
buildSync({ ...common, outdir, format: "iife", entryPoints: ["assets/start/start-early.ts"] });
