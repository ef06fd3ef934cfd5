// Node's `url`, and the globals that encode text. `URL` takes only addresses that need no repair.
import { normalize } from "path";
import { percentDecoded, percentEncoded, unsupported } from "twinform";

const ADDRESS =
  /^(https?:|file:)\/\/((?:[a-z0-9-]+\.)*[a-z][a-z0-9-]*|)(?::([1-9]\d{0,3}))?(\/[\w.~!$&()*+,;=:@/-]*)?(\?[\w.~!$&()*+,;=:@/%-]+)?(#[\w.~/-]+)?$/;

export class URL {
  #parts: string[];

  constructor(address: string, base?: string | URL) {
    let whole = String(address);
    if (base !== undefined && /^[\w.-][\w./-]*$|^\/(?!\/)[\w./-]*$/.test(whole)) {
      const { protocol, host, pathname } = new URL(base);
      const path = whole.startsWith("/") ? whole : pathname.replace(/[^/]*$/, "") + whole;
      whole = `${protocol}//${host}${normalize(path.replace(/\/\.\.?$/, "$&/"))}`;
    }
    const parts = ADDRESS.exec(whole);
    if (!parts || /\/\.\.?(\/|$)/.test(parts[4] ?? "")) unsupported(`the URL ${whole}`);
    this.#parts = parts.map((part) => part ?? "");
  }

  get protocol(): string {
    return this.#parts[1];
  }

  get hostname(): string {
    return this.#parts[2];
  }

  get port(): string {
    return ["http:80", "https:443"].includes(this.protocol + this.#parts[3]) ? "" : this.#parts[3];
  }

  get host(): string {
    return this.port ? `${this.hostname}:${this.port}` : this.hostname;
  }

  get origin(): string {
    return this.protocol === "file:" ? "null" : `${this.protocol}//${this.host}`;
  }

  get pathname(): string {
    return this.#parts[4] || "/";
  }

  get search(): string {
    return this.#parts[5];
  }

  get hash(): string {
    return this.#parts[6];
  }

  get href(): string {
    return this.toString();
  }

  toString(): string {
    return `${this.protocol}//${this.host}${this.pathname}${this.search}${this.hash}`;
  }

  toJSON(): string {
    return this.href;
  }
}

export const fileURLToPath = (address: string | URL): string => percentDecoded(String(address).replace("file://", ""));
export const encodeURIComponent = (text: string): string => percentEncoded(String(text), "-_.!~*'()");
export const encodeURI = (text: string): string => percentEncoded(String(text), "-_.!~*'();/?:@&=+$,#");
export const decodeURIComponent = (text: string): string => percentDecoded(String(text));
export const btoa = (text: string): string => Buffer.from(String(text), "latin1").toString("base64");
export const atob = (text: string): string => Buffer.from(String(text), "base64").toString("latin1");
