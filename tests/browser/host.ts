// Serves the built site, and starts Chromium.

import assert from "node:assert/strict";

import { chromium } from "playwright-core";

import { stopServing } from "./serving.ts";

export { address, host, hosting } from "./serving.ts";

const executablePath = process.env["TWINFORM_CHROMIUM"];
assert.ok(executablePath, "Run these tests with ./dev test browser.");
export const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

export async function close(): Promise<void> {
  await browser.close();
  stopServing();
}
