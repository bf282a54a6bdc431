// A tester that does as it is told, well or badly. It notes each request's method in calls.log.
import { appendFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";

const write = (fd, text) => {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
};
const passed = (...values) => ({ outcome: "passed", values });
const counts = {};
const actions = {
  End: [[{ name: "outcome", type: "string" }], ({ outcome }) => ({ outcome, message: "as asked" })],
  Echo: [
    [
      { name: "count", type: "integer", doc: "How many." },
      { name: "label", type: "string", default: "none", doc: "<b>Bold</b> | */ \u001b[2J" },
    ],
    ({ count, label }) => passed(count, label),
  ],
  Count: [[], (_, instance) => passed(++counts[instance])],
  Chat: [[{ name: "fd", type: "integer" }], ({ fd }) => (write(fd, `to ${fd}\n{"level": "info"}\n`), passed())],
  Crash: [[], () => (write(2, "out of cheese\n"), process.exit(3))],
  Hang: [[], () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)],
  Flood: [[], () => (write(1, "flood\n".repeat(2e6)), write(2, "x".repeat(2e7) + "\n"), passed())],
  Endless: [[], () => write(1, "{" + "x".repeat(2e7))],
  Answer: [[{ name: "members", type: "object" }], () => {}],
};
const description = {
  protocol: 1,
  testers: [{
    name: process.env.NAME ?? "Plug",
    doc: "Does as it is told.",
    actions: Object.entries(actions).map(([name, [params]]) => ({ name, doc: `Does ${name}.`, params })),
  }],
};
const methods = {
  describe: () => description,
  create: ({ instance }) => ((counts[instance] = 0), {}),
  run: ({ instance, action, args }) => actions[action][1](args, instance),
  release() {},
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  appendFileSync("calls.log", method + "\n");
  const members = params.args?.members ?? { result: methods[method](params) };
  if (id) write(1, JSON.stringify({ jsonrpc: "2.0", id, ...members }) + "\r\n");
}
