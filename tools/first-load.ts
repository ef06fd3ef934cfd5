/** What the page asks for until its first AWS conversion shows. A browser test holds it to this list. */
export const FIRST_LOAD = [
  "index.html",
  "icon.svg",
  "styles.css",
  "editor.js",
  "page.js",
  "page_bg.wasm",
  "start-first.js",
  // The first worker imports it again.
  "page.js",
  "schemas/aws.bin",
];
