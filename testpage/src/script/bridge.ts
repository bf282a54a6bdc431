import { type Channel, pageChannel } from "../channel";
import { createModule } from "../module";
import { failureOf } from "./failure";
import { provideKarma } from "./karma";
import { NativePromise } from "./natives";
import { Plan } from "./plan";
import { Report } from "./report";
import { type StrayRules, Strays } from "./strays";

interface Configuration extends StrayRules {
  options: Record<string, unknown> | null;
  selfStarting: boolean;
  debug: boolean;
  karma: object | null;
  karmaFiles: object | null;
}

/** What the module needs of the framework that is in the page. */
export interface Framework {
  suite(name: string, define: () => void): void;
  /** body gets the framework's own `this` and arguments. */
  test(name: string, body: (...args: unknown[]) => Promise<void>, timeout?: number): void;
  /** Counts the times that the framework has tried the running test before. */
  currentTry?(): number;
  /** Notes that the running test has checked something, though not by the framework's assertions. */
  checked?(): void;
  /** Marks the count of the running test's assertions, and gives a function that goes back to the mark. */
  markAssertions?(): () => void;
  /** Stops the timer of the running test or hook. Gives a way to time that one out, which does nothing once it has ended. */
  takeTimer?(): ((error: Error) => void) | undefined;
  /** Whether a hook for a whole suite is running, where the framework makes that a part of its first test. */
  inSuiteHook?(): boolean;
}

/** What the bridges to all frameworks work with. */
export interface Bridge {
  channel: Channel;
  /** The bridge sets it before any of the user's code runs. */
  framework?: Framework;
  plan: Plan;
  report: Report;
  strays: Strays;
  /** The project's options for the framework. */
  options: Record<string, unknown>;
  /** Whether the page sets the framework up and starts it by itself. */
  selfStarting: boolean;
  underKarma: boolean;
  /** Whether the project lets errors that nothing caught pass. */
  ignoresUncaught: boolean;
  /** Whether a person may hold the tests up, so that no timeout may end them. */
  debug: boolean;
  /** Settles when all files have loaded. No test runs before, whoever starts the framework. */
  loaded: Promise<unknown>;
}

/** Calls connect when the host has configured the page: after the framework's script, and before any of the user's. */
export function bridge(connect: (bridge: Bridge) => void): void {
  const channel = pageChannel();
  const scripts = [...document.scripts];
  const frameworkScript = scripts[scripts.indexOf(document.currentScript as HTMLScriptElement) - 1];
  channel.on("ran", () => channel.send("ran"));
  channel.on("configure", (configuration: Configuration) => {
    if (configuration.debug) channel.echoConsole();
    const plan = new Plan(channel);
    const report = new Report(channel, plan);
    const page: Bridge = {
      channel,
      plan,
      report,
      strays: new Strays(channel, report, configuration, frameworkScript),
      options: configuration.options ?? {},
      selfStarting: configuration.selfStarting,
      underKarma: Boolean(configuration.karma),
      ignoresUncaught: configuration.ignoreUncaught,
      debug: configuration.debug,
      loaded: whenLoaded(channel, configuration),
    };
    let module: object | undefined;
    channel.module = () => (module ??= createModule(page));
    try {
      connect(page);
    } catch (error) {
      // Nothing would start the tests, and the host would wait for them.
      report.error(failureOf(error));
      report.finish();
    }
  });
}

async function whenLoaded(channel: Channel, { selfStarting, karma, karmaFiles }: Configuration): Promise<void> {
  const pageLoaded = new NativePromise((resolve) => addEventListener("load", resolve));
  const modulesLoaded = new NativePromise((resolve) => channel.on("loaded", resolve));
  let tellKarma: (() => void) | undefined;
  const karmaStarted = new NativePromise<void>((resolve) => {
    if (karma) tellKarma = provideKarma(karma, karmaFiles ?? {}, () => resolve());
  });

  await pageLoaded;
  if (selfStarting) return;
  await modulesLoaded;
  if (!tellKarma) return;
  tellKarma();
  await karmaStarted;
}
