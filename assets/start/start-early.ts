// Runs before anything is drawn, and does not depend on the other scripts.

addEventListener(
  "error",
  ({ message }: ErrorEvent): void => {
    const cause = message?.replace(/^(Uncaught )?\w*Error: /, "") ?? "a file did not arrive";
    const text = `Twinform could not load: ${cause}. Your saved work is untouched. Reload to try again.`;
    document.querySelector(".loading")?.replaceChildren(text);
  },
  // The error of a script that fails to load does not bubble.
  true,
);

try {
  // web/src/page/views/theme_button.rs stores it.
  document.documentElement.dataset["theme"] = localStorage.getItem("twinform.theme") ?? "";
} catch {
  // Storage is switched off, so the theme is the system's.
}
