// Keeps Vitest and its browser running. For each line of input it runs the tests, then prints "ran" and the counts.
import { createInterface } from "node:readline";
import { createVitest } from "vitest/node";

const vitest = await createVitest("test", { watch: true, reporters: [{}] });
await vitest.standalone();
const files = await vitest.globTestSpecifications();

createInterface({ input: process.stdin })
  .on("line", async () => {
    const { testModules } = await vitest.runTestSpecifications(files);
    const count = (state) => testModules.flatMap((file) => [...file.children.allTests(state)]).length;
    console.log("ran", JSON.stringify({ passed: count("passed"), failed: count("failed") }));
  })
  .on("close", () => vitest.close());
