// The calls that executor/script/vitest/browserapi answers.
import { pageChannel } from "../../channel";

export function ask<Reply>(op: string, body: object = {}): Promise<Reply> {
  return pageChannel().call<Reply>("browser", { op, ...body });
}

/** A path in parts. Each is taken from the one before, and the first from the project's root. */
export type Location = string[];

interface FileReply {
  path: string;
  /** In base64. */
  content: string | null;
  missing: boolean;
}

export function file(verb: "read" | "write" | "append" | "remove", location: Location, content?: string): Promise<FileReply> {
  return ask("file", { verb, location, content });
}
