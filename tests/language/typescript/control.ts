import { record } from "./record";

record(hoisted(2));
function hoisted(depth: number): number {
  return depth === 0 ? 1 : depth * hoisted(depth - 1);
}
const countdown = function self(from: number): number[] {
  return from === 0 ? [] : [from, ...self(from - 1)];
};
record(countdown(3));

function describe(this: { name: string } | void, size = 1, { zone = "a", ...more } = {}, ...rest: number[]): unknown {
  return [this?.name, size, zone, more, rest];
}
record(
  describe(),
  describe(undefined, { zone: "b", x: 1 }, 3, 4),
  describe(null),
  describe.call({ name: "n" }, 2),
  describe.apply({ name: "m" }, [3]),
  describe.bind({ name: "b" }, 4)({}),
  describe.name,
  hoisted.length,
);

const [byLet, byVar] = [[], []];
for (let index = 0; index < 3; index++) byLet.push(() => index);
for (var shared = 0; shared < 3; shared++) byVar.push(() => shared);
record(
  byLet.map((it) => it()),
  byVar.map((it) => it()),
  shared,
);

const counter = (
  (start) => () =>
    start++
)(10);
record(
  counter(),
  counter(),
  (
    (a) => (b) => (c) =>
      a + b + c
  )(1)(2)(3),
);

outer: for (const row of [1, 2, 3]) {
  for (const column of [1, 2, 3]) {
    if (column > row) continue outer;
    if (row === 3) break outer;
    record(`${row}${column}`);
  }
}
let turns = 0;
do turns += 2;
while (turns < 5);
while (true) if (--turns < 3) break;
for (let low = 0, high = 4; low < high; low++, high--) record([low, high]);

for (const size of ["small", "medium", "large", "other", 1]) {
  switch (size) {
    case "small":
    case "medium": {
      record("cheap");
      break;
    }
    default:
      record("unknown");
    // falls through
    case "large":
      if (size === 1) continue;
      record("costly");
  }
}

function attempt(fails: boolean): string {
  try {
    if (fails) throw { code: 7 };
    return "returned";
  } catch ({ code }) {
    return `caught ${code}`;
  } finally {
    record("finally");
  }
}
record(turns, attempt(true), attempt(false));

const shadowed = "outer";
{
  const shadowed = "inner";
  record(shadowed);
}
record(shadowed, <string>shadowed!, { a: 1 } satisfies object);

function* addresses(count: number): Generator<string> {
  for (let index = 0; index < count; index++) yield `10.0.${index}.0`;
}
const pool = addresses(4);
record(pool.next().value, [...pool], pool.next(), Array.from(addresses(2)));
const [one] = addresses(3);
record(one);

function* ports(from: number): Generator<number[]> {
  const taken: number[] = [];
  for (let port = from; ; port++) {
    if (port % 3 === 0) continue;
    if (port > 100) break;
    taken.push(port);
    record(`offers ${port}`);
    yield taken;
  }
}
const offers = ports(1);
record("made", offers.next().value.length);
for (const taken of offers) if (taken.length === 3) break;
record([...ports(100)]);

const sparse = [];
for (let index = 0, first = () => index; index < 9; index += index === 6 ? sparse.push(() => index) && 1 : 1) {
  if (index === 0) sparse.push(first);
  if (index === 2) sparse.push(() => index);
  if (index === 4) {
    class Turn {
      at = index;
    }
    sparse.push(() => new Turn().at);
  }
}
record(sparse.map((it) => it()));
