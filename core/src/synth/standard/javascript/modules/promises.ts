// `Promise`. Callbacks wait in a queue as they do in Node, but `await` works the queue off where it stands.
import { unsupported } from "twinform";

type Callback = (value: unknown) => unknown;

const jobs: (() => void)[] = [];
const unhandled = new Map<Promise, unknown>();

export class Promise {
  #outcome?: { isRejected: boolean; value: unknown };
  #waiting: (() => void)[] = [];

  constructor(start: (resolve: Callback, reject: Callback) => void) {
    let isDecided = false;
    const decide = (isRejected: boolean) => (value: unknown) => {
      if (isDecided) return;
      isDecided = true;
      if (isRejected || !(value instanceof Promise)) return this.#settle(isRejected, value);
      jobs.push(() =>
        value.then(
          (result) => this.#settle(false, result),
          (error) => this.#settle(true, error),
        ),
      );
    };
    try {
      start(decide(false), decide(true));
    } catch (error) {
      decide(true)(error);
    }
  }

  static resolve(value?: unknown): Promise {
    return value instanceof Promise ? value : new Promise((resolve) => resolve(value));
  }

  static reject(error: unknown): Promise {
    return new Promise((_, reject) => reject(error));
  }

  static all(promises: Iterable<unknown>): Promise {
    const results = [...promises];
    let lacking = results.length;
    return new Promise((resolve, reject) => {
      if (lacking === 0) resolve(results);
      results.forEach((promise, index) =>
        Promise.resolve(promise).then((result) => {
          results[index] = result;
          if (--lacking === 0) resolve(results);
        }, reject),
      );
    });
  }

  static allSettled(promises: Iterable<unknown>): Promise {
    const settled = (promise: unknown): Promise =>
      Promise.resolve(promise).then(
        (value) => ({ status: "fulfilled", value }),
        (reason) => ({ status: "rejected", reason }),
      );
    return Promise.all([...promises].map(settled));
  }

  then(onValue?: Callback, onError?: Callback): Promise {
    unhandled.delete(this);
    return new Promise((resolve, reject) => {
      const react = (): unknown => {
        const { isRejected, value } = this.#outcome;
        const callback = isRejected ? onError : onValue;
        try {
          return callback ? resolve(callback(value)) : (isRejected ? reject : resolve)(value);
        } catch (error) {
          return reject(error);
        }
      };
      (this.#outcome ? jobs : this.#waiting).push(react);
    });
  }

  catch(onError: Callback): Promise {
    return this.then(undefined, onError);
  }

  finally(callback: () => unknown): Promise {
    const after = (): Promise => Promise.resolve(callback()).then(() => this);
    return this.then(after, after);
  }

  #settle(isRejected: boolean, value: unknown): void {
    this.#outcome = { isRejected, value };
    if (isRejected && this.#waiting.length === 0) unhandled.set(this, value);
    jobs.push(...this.#waiting);
  }
}

export const queueMicrotask = (job: () => void): void => void jobs.push(job);

export function awaited(promise: unknown): unknown {
  let conclude: (() => unknown) | undefined;
  Promise.resolve(promise).then(
    (value) => (conclude = () => value),
    (error) =>
      (conclude = () => {
        throw error;
      }),
  );
  while (!conclude) (jobs.shift() ?? unsupported("a wait for a promise that later code settles"))();
  return conclude();
}

export function finish(): void {
  while (jobs.length > 0) jobs.shift()();
  for (const error of unhandled.values()) throw error;
}
