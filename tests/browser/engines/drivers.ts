// Starts a browser of each engine, by way of its own WebDriver server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { Builder, type WebDriver } from "selenium-webdriver";
import { ServiceBuilder } from "selenium-webdriver/chrome.js";

export interface Session {
  driver: WebDriver;
  /** WebKitGTK's browser asks where to save each download, in a dialog that WebDriver cannot answer. */
  savesDownloads: boolean;
  end: () => Promise<void>;
}

export async function startBrowser(name: string, downloads: string): Promise<Session> {
  const [server, capabilities] = setupOf(name, downloads);
  // With a server of our own, Selenium neither downloads a driver nor reports its use. All three start as Chrome's does.
  const service = new ServiceBuilder(located(server)).build();
  const end = async (driver?: WebDriver): Promise<void> => {
    await driver?.quit().catch(() => {});
    await service.kill();
  };
  try {
    const driver = await new Builder()
      .usingServer(await service.start(120_000))
      .withCapabilities(capabilities)
      .build();
    await driver.manage().window().setRect({ width: 1300, height: 950 });
    return { driver, savesDownloads: name !== "webkit", end: () => end(driver) };
  } catch (error) {
    await end();
    throw error;
  }
}

function setupOf(name: string, downloads: string): [string, object] {
  if (name === "webkit") return ["WebKitWebDriver", { browserName: "MiniBrowser" }];
  if (name === "firefox") {
    const prefs = {
      "browser.download.dir": downloads,
      "browser.download.folderList": 2,
      "browser.download.alwaysOpenPanel": false,
    };
    const options = { binary: located("firefox-esr", "firefox"), prefs };
    return ["geckodriver", { browserName: "firefox", "moz:firefoxOptions": options }];
  }
  assert.equal(name, "chromium");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  // Chromium does not start as root with its sandbox.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  const options = { args, prefs: { "download.default_directory": downloads } };
  return ["chromedriver", { browserName: "chrome", "goog:chromeOptions": options }];
}

/** The first of these programs that is on PATH. */
function located(...names: string[]): string {
  return execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], {
    encoding: "utf8",
  }).trim();
}
