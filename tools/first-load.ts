/** What the page asks for until its first AWS conversion shows. A browser test holds it to this list. */
export const FIRST_LOAD = [
  "index.html",
  // For the tab, and for the header.
  "icon.svg",
  "icon.svg",
  "styles.css",
  "start-early.js",
  "start-page.js",
  "page-chunk.js",
  "page.js",
  "page.wasm.xz",
  "start-first.js",
  // The first worker imports it again.
  "page.js",
  "schemas/aws.bin",
];

/** What the page asks for after that, until the conversion is verified. */
export const FULL_WORKER = ["start-worker.js", "worker.js", "python.js", "worker.wasm.xz"];
