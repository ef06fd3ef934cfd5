import { readFile } from "fs/promises";
import { record } from "./record";

const double = async (value: number): Promise<number> => value * 2;
async function refuse(): Promise<never> {
  throw new Error("refused");
}

async function main(): Promise<string> {
  record(await double(2), await 5, await Promise.all([1, 2].map(double)), await Promise.all([]));
  record((await Promise.allSettled([double(1), refuse()])).map((it) => it.status));
  try {
    await refuse();
  } catch (error) {
    record(error.message);
  }
  record(
    await refuse().catch(() => "caught"),
    await new Promise((resolve) => resolve(double(4))),
    (await readFile("admins.txt", "utf8")).length,
  );
  for await (const value of [double(5), 6]) record(value);
  const order: string[] = [];
  const chain = Promise.resolve("a")
    .then((it) => order.push(it))
    .finally(() => order.push("finally"));
  order.push("first");
  await chain;
  record(order);
  return "done";
}

export const done = main().then(record);
