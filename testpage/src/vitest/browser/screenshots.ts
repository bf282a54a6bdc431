// Vitest's commands for page.screenshot and toMatchScreenshot: where their files go, and the verdict.
import { now } from "../../script/natives";
import type { CaptureOptions } from "./capture";
import { ask, file, type Location } from "./host";

interface MatchOptions extends Pick<CaptureOptions, "element" | "target" | "timeout"> {
  comparatorName?: string;
  comparatorOptions?: { allowedMismatchedPixels?: number; allowedMismatchedPixelRatio?: number };
  screenshotOptions?: CaptureOptions;
}

/** What the config says of screenshots. */
export interface Settings {
  root: string;
  browser: string;
  platform: string;
  attachments: string;
  /** Where page.screenshot saves, if not beside the test. */
  directory: string | undefined;
  /** The folder of the references, from the test's. */
  references: string;
  match: MatchOptions;
  /** The functions in the config of toMatchScreenshot, which only Vitest's own process could call. */
  functions: string[];
}

interface Size {
  width: number;
  height: number;
}

interface Difference {
  expected: Size;
  actual: Size;
  pixels: number;
  picture: string | null;
}

type Camera = (options: CaptureOptions) => Promise<string>;

const steadyWithin = 5000;

function tidyName(name: string): string {
  const parts: string[] = [];
  for (const part of name.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part.replace(/\s+/g, "-").replace(/[^\w-]/g, "").replace(/-+/g, "-"));
  }
  return parts.join("/");
}

/** Says how two pictures differ, if by more than is allowed. */
async function compare(expected: string, actual: string, options: MatchOptions["comparatorOptions"] = {}, draw = false) {
  if (expected === actual) return undefined;
  const found = await ask<Difference>("compare", { expected, actual, options, draw });
  const [was, is] = [found.expected, found.actual].map(({ width, height }) => `${width}×${height}px`);
  if (was !== is) return { ...found, text: `Expected image dimensions to be ${was}, but received ${is}.` };
  const area = found.actual.width * found.actual.height;
  const allowed = Math.min(options.allowedMismatchedPixels ?? Infinity, (options.allowedMismatchedPixelRatio ?? Infinity) * area);
  if (found.pixels <= (allowed === Infinity ? 0 : allowed)) return undefined;
  return { ...found, text: `${found.pixels} pixels (ratio ${(Math.ceil((found.pixels / area) * 100) / 100).toFixed(2)}) differ.` };
}

interface RunningTest {
  file(): string;
  /** Throws if the numbers that Vitest gives its pictures may be another test's. */
  checkNumbers(): unknown;
}

export function screenshotCommands(take: Camera, settings: Settings, running: RunningTest) {
  const placeOfTest = () => {
    const folders = running.file().split("/");
    const name = folders.pop() ?? "";
    const above = settings.root.split("/");
    let shared = 0;
    while (shared < above.length && above[shared] === folders[shared]) shared++;
    return { folder: [...above.slice(shared).fill(".."), ...folders.slice(shared)].join("/"), name };
  };

  /** Takes pictures until one is like the one before, starting from the reference. */
  const steadyPicture = async (reference: string | undefined, options: MatchOptions, limit: number) => {
    const shot = { animations: "disabled", ...settings.match.screenshotOptions, ...options.screenshotOptions, element: options.element, target: options.target };
    const began = now();
    let last = reference ?? (await take(shot));
    do {
      const next = await take(shot);
      if (!(await compare(last, next, options.comparatorOptions))) return next;
      last = next;
    } while (limit === 0 || now() - began < limit);
    return undefined;
  };

  return {
    async screenshot(name: string, options: CaptureOptions & { path?: string; save?: boolean; base64?: boolean }) {
      const save = options.save ?? true;
      const base64 = await take({ ...options, type: options.type ?? (save && /\.jpe?g$/i.test(name) ? "jpeg" : "png") });
      if (!save) return base64;
      const test = placeOfTest();
      const folder = settings.directory ? [settings.directory, test.folder] : [test.folder, "__screenshots__"];
      const { path } = await file("write", options.path ? [test.folder, options.path] : [...folder, test.name, name], base64);
      return options.base64 ? { path, base64 } : path;
    },

    async screenshotMatcher(name: string, testName: string, given: MatchOptions) {
      if (name.startsWith(`${testName} `)) running.checkNumbers();
      const options = { ...settings.match, ...given, comparatorOptions: { ...settings.match.comparatorOptions, ...given.comparatorOptions } };
      const custom = (options.comparatorName ?? "pixelmatch") === "pixelmatch" ? settings.functions[0] : `comparator "${options.comparatorName}"`;
      if (custom) throw new Error(`toMatchScreenshot cannot use the config's ${custom} in Footlight. Run this test with Vitest, or remove that setting.`);

      const test = placeOfTest();
      const title = tidyName(name.endsWith(".png") ? name.slice(name.lastIndexOf("/") + 1, -".png".length) : name);
      const ending = `-${settings.browser}-${settings.platform}.png`;
      const home = [test.folder, settings.references, test.name, title + ending];
      const attachment = (role: string) => [settings.attachments, test.folder, test.name, `${title}-${role}${ending}`];
      const save = async (location: Location, picture: string) => ({ path: (await file("write", location, picture)).path });

      const stored = await file("read", home);
      const reference = stored.missing ? undefined : (stored.content ?? "");
      const limit = options.timeout ?? steadyWithin;
      const picture = await steadyPicture(reference, options, limit);
      if (!picture) return { pass: false, outcome: "unstable-screenshot", message: `Could not capture a stable screenshot within ${limit}ms.` };
      const difference = reference === undefined ? undefined : await compare(reference, picture, options.comparatorOptions, true);
      if (reference !== undefined && !difference) return { pass: true, outcome: "matched-after-comparison" };

      const { writable, updating } = await ask<{ writable: boolean; updating: boolean }>("baselines");
      if (updating) return { pass: true, outcome: "update-reference", reference: await save(home, picture) };
      if (!difference) {
        const message = `No existing reference screenshot found${writable ? "; a new one was created. Review it before running tests again" : ""}.`;
        return { pass: false, outcome: "missing-reference", message, reference: await save(writable ? home : attachment("reference"), picture) };
      }
      return {
        pass: false,
        outcome: "mismatch",
        message: `Screenshot does not match the stored reference.\n${difference.text}\nTo store the new picture, run with --update.`,
        reference: { path: stored.path },
        actual: await save(attachment("actual"), picture),
        diff: difference.picture && (await save(attachment("diff"), difference.picture)),
      };
    },
  };
}
