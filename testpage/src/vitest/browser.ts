// Makes Footlight the provider of "vitest/browser". Vitest's own code sends commands, which these carry out.
import { framesOf } from "../script/failure";
import { capture } from "./browser/capture";
import { controlCommands } from "./browser/controls";
import { dismissDialogs } from "./browser/dialogs";
import { fileCommands } from "./browser/files";
import { ask } from "./browser/host";
import { type Page, provideLocators } from "./browser/locator";
import { mouseCommands } from "./browser/mouse";
import { screenshotCommands, type Settings } from "./browser/screenshots";
import { requireNamesakes } from "./namesakes";
import type { Registry } from "./registry";
import type { Runtime } from "./runtime";

type Command = (...args: never[]) => unknown;

interface Installation {
  major: number;
  platform: string;
}

/** The config's `browser`, with what Vitest keeps from its own page. */
interface Options {
  name: string;
  commands?: string[];
  nodeVersion?: string;
  screenshotDirectory?: string;
  expect?: { toMatchScreenshot?: Settings["match"] & { screenshotDirectory?: string } };
  screenshotFunctions?: string[];
  /** The size of Playwright's window. */
  window?: { width: number; height: number };
}

interface Context {
  page: Page;
  userEvent: { cleanup(): Promise<void> };
}

export function installBrowser(runtime: Runtime, registry: Registry): void {
  dismissDialogs();
  const installation = runtime.require("footlight:browser") as Installation | undefined;
  if (!installation) return;
  const { config, hooks, state } = runtime;
  const { major, platform } = installation;
  const options = config.browser as unknown as Options;

  const commands: Record<string, Command | undefined> = { ...fileCommands };
  for (const name of options.commands ?? []) {
    commands[name] = async (...args) => (await ask<{ value?: unknown }>("command", { name, args, testPath: state.filepath })).value;
  }
  const triggerCommand = (name: string, args: never[], source = new Error()) => atLineOf(source, () => (commands[name] ?? unknown(name))(...args));
  const offered = Object.fromEntries(Object.keys(commands).map((name) => [name, (...args: never[]) => triggerCommand(name, args)]));
  // Tests that ask for the provider want to know whose behaviour to expect.
  const provider = "playwright";
  Reflect.set(globalThis, "__vitest_browser_runner__", {
    config,
    provider,
    server: { platform, version: options.nodeVersion ?? "", provider, browser: options.name, commands: offered, config },
    commands: { triggerCommand },
    cdp: devTools(),
    activeTraceTaskIds: new Set(),
    browserTraceAttempts: new Map(),
    get runner() {
      return runtime.runner;
    },
  });

  const { page, userEvent } = runtime.require("vitest/browser") as Context;
  const finder = provideLocators(runtime, page, major);
  runtime.require("footlight:matchers");
  page.extend({ viewport: (width: number, height: number) => atLineOf(new Error(), () => ask("viewport", { width, height })) });

  // Version 4 shrinks a page to fit Playwright's window, and so its pictures too.
  const { width, height } = options.window ?? { width: 1280, height: 720 };
  const zoom = () => (major === 4 ? Math.min(1, width / innerWidth, height / innerHeight) : 1);
  const screenshots = screenshotCommands((shot) => capture(finder, shot, zoom()), screenshotSettings(runtime, installation), {
    file: () => state.filepath ?? "",
    checkNumbers: () => state.current?.type === "test" && requireNamesakes(state.current, registry),
  });
  for (const [name, command] of Object.entries({ ...mouseCommands(finder), ...controlCommands(finder), ...screenshots })) {
    commands[`__vitest_${name}`] = command;
  }

  hooks.beforeTry.push(() => userEvent.cleanup());
  hooks.end.push(() => page[Symbol.for("vitest:component-cleanup")]?.());
}

function screenshotSettings({ config }: Runtime, { major, platform }: Installation): Settings {
  const { name, screenshotDirectory, expect, screenshotFunctions = [] } = config.browser as unknown as Options;
  const match = expect?.toMatchScreenshot ?? {};
  // Version 4 puts the whole path of the directory beneath the test's folder.
  const references = major === 4 ? screenshotDirectory?.replace(/^\//, "") : match.screenshotDirectory;
  return {
    root: config.root,
    browser: name,
    platform,
    attachments: (config.attachmentsDir as string | undefined) ?? ".vitest-attachments",
    directory: screenshotDirectory,
    references: references ?? "__screenshots__",
    match,
    functions: screenshotFunctions,
  };
}

function unknown(name: string): never {
  throw new Error(`Footlight does not have Vitest's browser command "${name}".`);
}

/** Gives a command's error the stack of the test's call. */
async function atLineOf(source: Error, command: () => unknown): Promise<unknown> {
  try {
    return await command();
  } catch (error) {
    const { name, message } = error as Error;
    throw Object.assign(source, { name, message, stack: [`${name}: ${message}`, ...framesOf(source.stack)].join("\n") });
  }
}

function devTools() {
  const listen = () => {
    throw new Error("In Footlight, cdp() sends commands but has no events. Run this test with Vitest.");
  };
  const send = (method: string, params: object = {}) => atLineOf(new Error(), () => ask("devtools", { method, params }));
  return { send, on: listen, once: listen, off: listen };
}
