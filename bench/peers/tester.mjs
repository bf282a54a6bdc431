// The tester Sums: the same work as the command in vitest-command.mjs, and in Node too.
import { createInterface } from "node:readline";

const next = { name: "Next", params: [{ name: "n", type: "integer" }] };
const methods = {
  describe: () => ({ protocol: 1, testers: [{ name: "Sums", actions: [next] }] }),
  create: () => ({}),
  run: ({ args }) => ({ outcome: "passed", values: [args.n + 1] }),
};
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) }));
});
