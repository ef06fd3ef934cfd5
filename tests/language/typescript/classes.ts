import { fails, record } from "./record";

abstract class Service {
  static count = 0;
  static readonly #prefix = "svc";
  protected readonly ports: number[] = [80];
  #secret = "hidden";

  constructor(
    public readonly name: string,
    private size = 1,
  ) {
    Service.count++;
  }

  static create<T>(this: new (name: string) => T, name: string): T {
    return new this(name);
  }

  get id(): string {
    return `${Service.#prefix}-${this.name}-${this.kind()}`;
  }

  get scale(): number {
    return this.size;
  }

  set scale(size: number) {
    this.size = Math.max(1, size);
  }

  abstract kind(): string;

  toString(): string {
    return `${this.constructor.name}(${this.#secret})`;
  }
}

class Web extends Service {
  static registry: string[] = [];
  static {
    Web.registry.push("first");
  }
  label = `${this.name}:${this.ports}`;
  shout = (): string => this.label.toUpperCase();

  kind(): string {
    return "web";
  }
}

class Secure extends Web {
  constructor(
    name: string,
    readonly port = 443,
  ) {
    super(`secure-${name}`, 2);
    this.ports.push(port);
  }

  override kind(): string {
    return `${super.kind()}s`;
  }

  override get id(): string {
    return `${super.id}!`;
  }
}

const secure = Secure.create("shop");
secure.scale = -4;
const { shout } = secure;
record(
  secure.id,
  secure.scale,
  shout(),
  `${secure}`,
  "" + new Web("a"),
  Service.count,
  Secure.count,
  Web.registry,
  Secure.name,
  Object.keys(secure),
  JSON.stringify(secure),
);
record(
  secure instanceof Service,
  new Web("b") instanceof Secure,
  secure instanceof Object,
  "kind" in secure,
  secure.hasOwnProperty("kind"),
  secure.other,
  Object.keys(Web),
);
fails(() => (secure.id = "x"));

const Tagged = <T extends new (...given: never[]) => object>(Base: T): T =>
  class extends Base {
    tags = { mixed: true };
  };
record(new (Tagged(Web))("mixed").tags);

class Size {
  constructor(private gigabytes: number) {}
  valueOf(): number {
    return this.gigabytes;
  }
  toJSON(): string {
    return `${this.gigabytes}Gi`;
  }
  *[Symbol.iterator](): Generator<number> {
    yield* [this.gigabytes, this.gigabytes * 2];
  }
}
record(new Size(2) + 1, new Size(2) > new Size(1), JSON.stringify([new Size(3)]), [...new Size(4)]);

class ConfigError extends Error {
  constructor(readonly key: string) {
    super(`${key} is missing`, { cause: "test" });
    this.name = "ConfigError";
  }
}
try {
  throw new ConfigError("region");
} catch (error) {
  record(
    error instanceof Error,
    error instanceof TypeError,
    error.message,
    error.cause,
    `${error}`,
    Object.keys(error),
    String(new RangeError("r")),
    String(Error()),
  );
}

enum Level {
  Low,
  Mid = 5,
  High,
  Both = Low | Mid,
}
enum Stage {
  Dev = "dev",
  Prod = "prod",
  Default = Dev,
}
const enum Flag {
  On = 1 << 2,
}
record(Level, Level[6], Stage, Object.values(Stage).includes("dev" as Stage), Stage["Prod"], Flag.On);

namespace Names {
  const separator = "-";
  export const join = (...parts: string[]): string => parts.join(separator);
  export namespace Inner {
    export const both = join("a", "b");
  }
}
record(Names.join("x", "y"), Names.Inner.both, Names.separator);

const MARK = Symbol.for("tests/marked");
class Marked {
  constructor() {
    Object.defineProperty(this, MARK, { value: true });
  }
}
record(MARK in new Marked(), MARK in secure, Object.keys(new Marked()));
