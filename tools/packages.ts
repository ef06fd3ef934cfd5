// Fetches the prebuilt provider packages that assets/cdk/prebuilt.json pins.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type ClassDescription, describeClasses } from "./classes.ts";

interface Pin {
  library: "Cdktn" | "Cdktf";
  source: string;
  package_version: string;
}

/** What `cli/examples/compact_schema` reads. */
export interface PackageDescription {
  library: string;
  package_version: string;
  provider_version: string;
  classes: ClassDescription[];
}

const PINS = JSON.parse(readFileSync("assets/cdk/prebuilt.json", "utf8")) as Pin[];
const WHEELS = join(process.env["TWINFORM_TOOLS"] ?? ".tools", "packages");

export function describePackages(source: string): PackageDescription[] {
  return PINS.filter((pin) => pin.source === source).map(describePackage);
}

function describePackage(pin: Pin): PackageDescription {
  const folder = mkdtempSync(join(tmpdir(), "twinform-package-"));
  try {
    const input = execFileSync("unzip", ["-p", download(pin), "*.jsii.tgz"], { maxBuffer: 2 ** 30 });
    execFileSync("tar", ["-xzf", "-", "--strip-components=1", "-C", folder], { input });
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as {
      cdktf: { provider: { version: string } };
    };
    return {
      library: pin.library.toLowerCase(),
      package_version: pin.package_version,
      provider_version: manifest.cdktf.provider.version,
      classes: describeClasses(folder),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The Python package wraps the JavaScript one of the same version, so one download describes both. */
function download({ library, source, package_version }: Pin): string {
  const name = `${library === "Cdktf" ? "cdktf_cdktf" : "cdktn"}_provider_${basename(source)}`;
  const wheel = join(WHEELS, `${name}-${package_version}-py3-none-any.whl`);
  if (!existsSync(wheel)) {
    const options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", WHEELS];
    execFileSync("python3", ["-m", "pip", "download", ...options, `${name}==${package_version}`], {
      stdio: "inherit",
    });
  }
  return wheel;
}
