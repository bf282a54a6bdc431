// Vitest numbers snapshots by their test's full name, so tests of one name count on from each other.
import type { File, Task, Test } from "./api";
import type { Registry } from "./registry";

/** Runs the earlier namesakes of each selected test whose name has stored snapshots, so that it finds its own. */
export function runNamesakes(file: File, keys: string[], registry: Registry): void {
  const leftOut = new Map<string, Test[]>();
  for (const test of testsIn(file)) {
    const name = fullName(test);
    const earlier = leftOut.get(name) ?? [];
    leftOut.set(name, earlier);
    if (registry.isLeftOut(test)) {
      earlier.push(test);
    } else if (earlier.length > 0 && test.mode === "run" && keys.some((key) => key.startsWith(`${name} `))) {
      for (const namesake of earlier.splice(0)) registry.makePrelude(namesake, test);
    }
  }
}

/** Throws for a test whose numbers are not those that it has in a run of the whole file. */
export function requireNamesakes(test: Test, registry: Registry): void {
  const name = fullName(test);
  for (const other of testsIn(test.file)) {
    if (other === test) return;
    if (registry.isLeftOut(other) && fullName(other) === name) {
      throw new Error(`An earlier test is also named "${name}", and Vitest numbers their snapshots together. Run the whole file, or rename one of them.`);
    }
  }
}

function testsIn(task: Task): Test[] {
  return task.type === "test" ? [task] : task.tasks.flatMap(testsIn);
}

function fullName({ suite, name }: Task): string {
  return suite ? `${fullName(suite)} > ${name}` : name;
}
