// The user's code that Vitest runs in Node: globalSetup, and the commands that tests call.

import type { Project } from "./project.ts";

type Teardown = () => unknown;

export class Setup {
  #project: Project;
  #teardowns: Teardown[] = [];
  #provided: Record<string, unknown> = {};

  constructor(project: Project) {
    this.#project = project;
  }

  /** Returns what the files provide. Each run evaluates them afresh. */
  async setUp(files: string[]): Promise<object> {
    const { vite, server } = this.#project;
    this.#provided = {};
    server.environments.ssr.moduleGraph.invalidateAll();
    const runner = vite.createServerModuleRunner(server.environments.ssr, { hmr: false });
    this.#teardowns.push(() => runner.close());
    for (const file of files) {
      const exported = await runner.import(file);
      const { setup, teardown } = exported.default ? { setup: exported.default, teardown: undefined } : exported;
      const given = [setup, teardown].filter((each) => each !== undefined);
      if (given.length === 0 || given.some((each) => typeof each !== "function")) {
        throw new Error(`${file} must export a function as its default, or as setup or teardown`);
      }
      if (teardown) this.#teardowns.push(teardown as Teardown);
      const returned = await (setup as ((project: object) => unknown) | undefined)?.(this.#testProject());
      if (teardown || returned === undefined || returned === null) continue;
      if (typeof returned !== "function") throw new Error(`The setup of ${file} must return a function or nothing`);
      this.#teardowns.push(returned as Teardown);
    }
    return this.#provided;
  }

  /** One teardown's throw does not keep the others from running. */
  async tearDown(): Promise<void> {
    const errors: unknown[] = [];
    for (const teardown of this.#teardowns.splice(0).reverse()) {
      try {
        await teardown();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  command({ name, testPath, args }: { name: string; testPath: string; args: unknown[] | null }): unknown {
    const command = this.#project.server.config.test?.browser?.commands?.[name];
    if (!command) throw new Error(`The config has no command "${name}"`);
    const context = {
      testPath,
      project: this.#testProject(),
      triggerCommand: (other: string, ...rest: unknown[]) => this.command({ name: other, testPath, args: rest }),
    };
    for (const member of ["page", "context", "frame", "iframe", "browser", "provider"]) {
      Object.defineProperty(context, member, {
        get() {
          throw new Error(`The command "${name}" uses \`${member}\`. Footlight drives the browser without Playwright, so commands get no page.`);
        },
      });
    }
    return command(context, ...(args ?? []));
  }

  /** The part of Vitest's TestProject that has a meaning here. */
  #testProject() {
    const { server, settings } = this.#project;
    const config = { ...server.config.test, root: settings.root };
    return {
      name: settings.project,
      config,
      globalConfig: config,
      vite: server,
      provide: (key: string, value: unknown) => {
        this.#provided[key] = encodable(key, value);
      },
      getProvidedContext: () => ({ ...config.provide, ...this.#provided }),
      // Each run has its own setup, so none is a rerun.
      onTestsRerun: () => undefined,
    };
  }
}

function encodable(key: string, value: unknown): unknown {
  try {
    const copy = structuredClone(value);
    JSON.stringify(copy);
    return copy;
  } catch (cause) {
    throw new Error(`Cannot provide "${key}", because it cannot be sent to the page`, { cause });
  }
}
