// A remote backend on loopback, which keeps one state in memory. It ends with the process.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Backend {
  /** The `terraform` block that leads to it. */
  settings: string;
  /** While this is set, it refuses to store a state. */
  isReadOnly: boolean;
}

export async function serveState(): Promise<Backend> {
  let state = "";
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      if (request.method === "GET") return response.writeHead(state ? 200 : 404).end(state);
      if (!backend.isReadOnly) state = body;
      return response.writeHead(backend.isReadOnly ? 403 : 200).end();
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const backend: Backend = {
    settings: `terraform {\n  backend "http" {\n    address = "http://127.0.0.1:${port}/green"\n  }\n}\n`,
    isReadOnly: false,
  };
  return backend;
}
