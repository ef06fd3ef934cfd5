// Compares the meanings of two configurations.
//
// The parser's output has no digits past 2^53, and no order between blocks of different kinds: static and dynamic
// ones, or provisioners of two types. Only a plan can tell those apart.
import { readConfiguration, type SourceFile } from "./configuration.ts";
import { isFields, isScalar, show, type Value } from "./value.ts";
import { meets } from "./version.ts";

export interface Difference {
  path: string;
  before: string;
  after: string;
}
type Side = Value | undefined;

/** Places whose value no schema converts. */
const UNTYPED =
  /^(local|module)\.|^variable\.[^.]+\.default|^output\.[^.]+\.value|^resource\.(terraform_data|kubernetes_manifest)\.[^.]+\.(input|triggers_replace|manifest)/;

/**
 * What a conversion changed. The library may add a local backend, and pin a provider to a version that meets the
 * constraint. Where a schema converts the value, `80` is `"80"`, `{}` is `[{}]`, and `null` is absent.
 */
export async function changes(original: SourceFile[], converted: SourceFile[]): Promise<Difference[]> {
  return (await pairUp(original, converted)).flatMap(([address, before, after]) => {
    const isVersion = /^terraform\.required_providers\..*\.version$/.test(address) && after !== undefined;
    if (isVersion && (before === undefined || meets(String(after), String(before)))) return [];
    if (before === undefined && isDefaultBackend(address, after)) return [];
    return differences(address, before, after, true);
  });
}

/** Where two `cdk.tf.json` files differ in more than the spelling of expressions and the default state's folder. */
export async function mismatches(left: SourceFile[], right: SourceFile[]): Promise<Difference[]> {
  return (await pairUp(left, right)).flatMap(([address, before, after]) =>
    isDefaultBackend(address, before) && isDefaultBackend(address, after)
      ? []
      : differences(address, before, after, false),
  );
}

async function pairUp(left: SourceFile[], right: SourceFile[]): Promise<[string, Side, Side][]> {
  const [before, after] = [await readConfiguration(left), await readConfiguration(right)];
  const addresses = [...new Set([...before.keys(), ...after.keys()])].sort();
  return addresses.map((address) => [address, before.get(address), after.get(address)]);
}

function isDefaultBackend(address: string, value: Side): boolean {
  const pattern = /^\{"local": \{"path": "([^"]*\/)?terraform\.\w+\.tfstate"\}\}$/;
  return address === "terraform.backend" && pattern.test(show(value));
}

function differences(path: string, before: Side, after: Side, mayConvert: boolean): Difference[] {
  if (mayConvert && !UNTYPED.test(path)) {
    if (isFields(after)) before = soleBlock(before);
    if (isFields(before)) after = soleBlock(after);
    if (isScalar(before) && isScalar(after) && String(before) === String(after)) return [];
    if ((before ?? after ?? null) === null) return [];
  }
  if (isFields(before) && isFields(after)) {
    const [left, right] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    const keys = [...new Set([...left.keys(), ...right.keys()])];
    return keys.flatMap((key) => differences(`${path}.${key}`, left.get(key), right.get(key), mayConvert));
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return before.flatMap((item, index) => differences(`${path}[${index}]`, item, after[index], mayConvert));
  }
  return show(before) === show(after) ? [] : [{ path, before: show(before), after: show(after) }];
}

function soleBlock(value: Side): Side {
  return Array.isArray(value) && value.length === 1 && isFields(value[0]) ? value[0] : value;
}
