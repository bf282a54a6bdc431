// Vitest's commands for files, which take Node's encodings.
import { file } from "./host";

type Options = string | { encoding?: string | null; flag?: string } | undefined;

/** Turns text into bytes and back. Bytes are a string with one character for each. */
interface Encoding {
  write(text: string): string;
  read(bytes: string): string;
}

function arrayOf(bytes: string): Uint8Array<ArrayBuffer> {
  return new Uint8Array(bytes.length).map((_, at) => bytes.charCodeAt(at));
}

function stringOf(array: Uint8Array): string {
  const mostArguments = 1 << 14;
  let bytes = "";
  for (let at = 0; at < array.length; at += mostArguments) bytes += String.fromCharCode(...array.subarray(at, at + mostArguments));
  return bytes;
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return arrayOf(atob(base64));
}

const plain: Encoding = { write: (text) => text, read: (bytes) => bytes };
const encodings: Record<string, Encoding | undefined> = {
  utf8: {
    write: (text) => stringOf(new TextEncoder().encode(text)),
    read: (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(arrayOf(bytes)),
  },
  base64: { write: (text) => atob(text), read: (bytes) => btoa(bytes) },
  hex: {
    write: (text) => text.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16))),
    read: (bytes) => bytes.replace(/[^]/g, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")),
  },
  latin1: plain,
  binary: plain,
  ascii: plain,
};

function encodingOf(options: Options): Encoding {
  const name = (typeof options === "string" ? options : options?.encoding) ?? "utf8";
  const encoding = encodings[name.toLowerCase().replace("-", "")];
  if (!encoding) throw new Error(`Footlight has no encoding "${name}". Use one of ${Object.keys(encodings).join(", ")}.`);
  return encoding;
}

async function existing(verb: "read" | "remove", path: string): Promise<string> {
  const reply = await file(verb, [path]);
  if (reply.missing) throw new Error(`ENOENT: no such file or directory, open '${reply.path}'`);
  return atob(reply.content ?? "");
}

export const fileCommands = {
  readFile: async (path: string, options?: Options) => encodingOf(options).read(await existing("read", path)),
  async writeFile(path: string, text: string, options?: Options) {
    const flag = (typeof options === "object" && options.flag) || "w";
    if (!/^[wa]\+?$/.test(flag)) throw new Error(`Footlight writes files with the flag "w" or "a", and not "${flag}".`);
    await file(flag.startsWith("a") ? "append" : "write", [path], btoa(encodingOf(options).write(text)));
  },
  async removeFile(path: string) {
    await existing("remove", path);
  },
};
