// The user's Vite, as a program that answers the host in JSON-RPC on its standard streams.

import path from "node:path";
import readline from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { inputsOf, trace, traced, untraced, Use } from "./inputs.ts";
import { Modules, type Question } from "./modules.ts";
import { open, type Settings } from "./project.ts";
import { Setup } from "./setup.ts";

interface Request {
  id?: number;
  method: string;
  params: unknown;
}

/** An error, with what Vite adds to a plug-in's. */
interface Thrown {
  message?: string;
  stack?: string;
  plugin?: string;
  id?: string;
  loc?: { file?: string; line?: number; column?: number };
}

let opened: Promise<{ modules: Modules; setup: Setup }>;

async function answer({ method, params }: Request, use: Use): Promise<object> {
  const { modules, setup } = await opened;
  switch (method) {
    case "describe":
      return modules.describe();
    case "resolve":
    case "load":
      return traced(use, () => modules[method](params as Question));
    case "setUp":
      return { value: await untraced(() => setup.setUp((params as { files: string[] }).files)) };
    case "tearDown":
      return { value: await untraced(() => setup.tearDown()) };
    default: {
      const value = await untraced(() => setup.command(params as Parameters<Setup["command"]>[0]));
      JSON.stringify(value); // one that cannot be sent fails its own call
      return { value };
    }
  }
}

function failureOf(error: unknown): object {
  const thrown: Thrown = typeof error === "object" && error !== null ? error : { message: String(error) };
  const message = (thrown.plugin ? `[${thrown.plugin}] ` : "") + stripVTControlCharacters(thrown.message ?? "");
  if (thrown.plugin) {
    const file = (thrown.loc?.file ?? thrown.id ?? "").replace(/\?.*$/s, "");
    return { message, file: path.isAbsolute(file) ? path.normalize(file) : "", line: thrown.loc?.line, column: Math.max(0, thrown.loc?.column ?? 0) };
  }
  const frames = [...(thrown.stack ?? "").matchAll(/^ +at (?:.* \()?(.+):(\d+):(\d+)\)?$/gm)];
  const [, file, line, column] = frames.find(([, file = ""]) => path.isAbsolute(file) && !file.includes("node_modules")) ?? [];
  return file ? { message, file, line: Number(line), column: Number(column) - 1 } : { message };
}

async function serve(request: Request) {
  const use = new Use();
  const result = await answer(request, use).catch((error: unknown) => ({ failure: failureOf(error) }));
  // A print may have left a line open.
  send(`\n${JSON.stringify({ jsonrpc: "2.0", id: request.id, result: { ...result, ...inputsOf(use) } })}\n`);
}

// What the user's code prints goes to the other stream, where it cannot be taken for an answer.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
trace();
readline
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const request = JSON.parse(line) as Request;
    if (request.method !== "open") return void serve(request);
    opened = open(request.params as Settings).then((project) => ({ modules: new Modules(project), setup: new Setup(project) }));
    opened.catch(() => undefined); // each request reports it
  })
  // Plug-ins may have left timers running.
  .on("close", () => process.exit(0));
