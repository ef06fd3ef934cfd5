// IndexedDB, as web/src/page/storage/store.rs sees it. web/src/work/record.rs says what is stored.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

interface WorkspaceRecord {
  summary: { key: string };
  checksums: string[];
}

type Contents = [checksum: string, bytes: Uint8Array][];

interface Schema extends DBSchema {
  records: { key: string; value: WorkspaceRecord };
  contents: { key: string; value: Uint8Array };
}

const STORES = ["records", "contents"] as const;

// The database opens while the page's WebAssembly loads.
const opening = (async (): Promise<IDBPDatabase<Schema>> =>
  openDB<Schema>("twinform", 1, {
    upgrade(database: IDBPDatabase<Schema>): void {
      database.createObjectStore("records", { keyPath: "summary.key" });
      database.createObjectStore("contents");
    },
    // A later release in another browser tab is waiting.
    blocking: (): void => void opening.then((database) => database.close()),
  }))();
// Each use reports the failure.
opening.catch((): void => {});

export class Store {
  readonly #channel = new BroadcastChannel("twinform");

  constructor(onChange: () => void) {
    this.#channel.onmessage = onChange;
  }

  async list(sweeps: boolean): Promise<{ summaries: unknown[]; checksums: string[] }> {
    const transaction = (await opening).transaction(STORES, sweeps ? "readwrite" : "readonly");
    const contents = transaction.objectStore("contents");
    const [records, present] = await Promise.all([transaction.objectStore("records").getAll(), contents.getAllKeys()]);
    const named = new Set(records.flatMap((record) => record.checksums));
    const unnamed = sweeps ? present.filter((checksum) => !named.has(checksum)) : [];
    await Promise.all([...unnamed.map((checksum) => contents.delete?.(checksum)), transaction.done]);
    return {
      summaries: records.map((record) => record.summary),
      checksums: present.filter((checksum) => named.has(checksum)),
    };
  }

  async read(key: string): Promise<{ record: WorkspaceRecord; contents: Contents } | undefined> {
    const transaction = (await opening).transaction(STORES);
    const record = await transaction.objectStore("records").get(key);
    const read = async (checksum: string): Promise<Contents> => {
      const bytes = await transaction.objectStore("contents").get(checksum);
      return bytes ? [[checksum, bytes]] : [];
    };
    return record && { record, contents: (await Promise.all(record.checksums.map(read))).flat() };
  }

  async write(change: { record?: WorkspaceRecord; contents: Contents; removed: string[] }): Promise<void> {
    const transaction = (await opening).transaction(STORES, "readwrite");
    const [records, contents] = [transaction.objectStore("records"), transaction.objectStore("contents")];
    // The removals come last, so that they are not made if a call before them throws.
    const requests: Promise<unknown>[] = change.contents.map(([checksum, bytes]) => contents.put(bytes, checksum));
    if (change.record) requests.push(records.put(change.record));
    requests.push(...change.removed.map((key) => records.delete(key)));
    // The page may be closing, so the transaction must not wait for the requests to succeed.
    transaction.commit();
    await Promise.all([...requests, transaction.done]);
    this.#channel.postMessage(null);
  }
}
