import { fails, record } from "./record";

const tags = { team: "web", 10: "ten", 2: "two", ["cost" + "-center"]: 7, empty: undefined };
record(tags, Object.keys(tags), Object.values(tags), {
  ...tags,
  team: "db",
  ...null,
  ...(false && { a: 1 }),
  ...["x"],
});
record(
  "team" in tags,
  "empty" in tags,
  "other" in tags,
  "toString" in tags,
  tags.hasOwnProperty("team"),
  Object.hasOwn(tags, "toString"),
  Object.prototype.hasOwnProperty.call(tags, 2),
);
record(
  Object.fromEntries(
    Object.entries(tags)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [key.toUpperCase(), value]),
  ),
);
record(
  Object.assign({ a: 1 }, undefined, { b: 2 }, { a: 3 }),
  Object.freeze({ a: 1 }),
  Object.create(null),
  Object.is(NaN, NaN),
  Object.is(0, -0),
  Object.keys("ab"),
);
record(
  Object.groupBy([1, 2, 3], (it) => (it % 2 ? "odd" : "even")),
  tags.constructor === Object,
  [].constructor.name,
);
for (const key in tags) record(key);

const { team, missing = "default", 2: two, "cost-center": cost, ...rest } = tags;
const config = { network: { cidr: "10.0.0.0/16", subnets: [{ name: "a" }] }, get: () => 1 };
const {
  network: {
    subnets: [{ name }],
  },
} = config;
record(
  team,
  missing,
  two,
  cost,
  rest,
  name,
  config.other?.deep.deeper,
  config.other?.(),
  config.get?.(),
  config.network?.["cidr"],
  delete rest.empty,
  rest,
);

const settings = { count: 0, label: "", size: null };
settings.count ||= 3;
settings.label ??= "none";
settings.size ??= "small";
settings.count &&= settings.count ** 2;
(settings.list ??= []).push(1);
record(settings, settings.count++, --settings.count);

const shared = { a: [1] };
const copy = structuredClone({ one: shared, two: shared, map: new Map([[1, shared]]) });
copy.one.a.push(2);
record(copy, shared);

record(
  JSON.stringify({
    a: [undefined, NaN, () => 1],
    b: undefined,
    c: 'é\n"\u0001\u007f🚀',
    d: 1e21,
    e: -0,
    f: {},
    g: [],
    1: null,
  }),
  JSON.stringify(undefined),
  JSON.stringify("x"),
);
record(
  JSON.stringify(config, null, 2),
  JSON.stringify([[], {}, [{ a: undefined }]], null, "\t"),
  JSON.stringify([1], null, 20),
  JSON.stringify([1], null, 0),
);
record(
  JSON.stringify(tags, ["team", "2", "none"]),
  JSON.stringify({ a: 1, b: [2] }, (key, value) => (typeof value === "number" ? `${key}:${value}` : value)),
);
record(JSON.stringify({ at: { toJSON: (key: string) => `<${key}>` } }), JSON.stringify(new Error("x")));
record(
  JSON.parse(' {"b": [1, -2.5e3, "\\u00e9\\ud83d\\ude80", null], "1": {}, "b2": 12345678901234567890, "z": -0} '),
  JSON.parse('{"a":1,"b":[2,3]}', (key, value) =>
    key === "a" ? undefined : typeof value === "number" ? value * 2 : value,
  ),
);
for (const text of [
  "",
  "{a:1}",
  "[1,]",
  "01",
  "1.",
  "'a'",
  '"\n"',
  '"\\x"',
  "nul",
  "[1] 2",
  "NaN",
  '{"a" 1}',
  "+1",
  "[,1]",
])
  fails(() => JSON.parse(text));
const loop = { self: {} };
loop.self = loop;
fails(() => JSON.stringify(loop));
fails(() => Object.keys(undefined));
fails(() => config.other.deep);

const account = {
  id: 7,
  get label() {
    return `account-${this.id}`;
  },
  describe() {
    return this.label.toUpperCase();
  },
};
account.id = 8;
record(account.label, account.describe(), { ...account, describe: 0 }, JSON.stringify(account));
