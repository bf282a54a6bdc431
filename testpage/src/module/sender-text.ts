// Tells who sent a message in Firefox, whose stack is only text. What V8 knows of a frame is read from the scripts' source.
import type { AnyFunction } from "../script/intercept";
import { NativeError, NativeRequest } from "../script/natives";

interface Frame {
  name: string;
  source: string;
  offset: number;
}

// A frame that led to the one before it through a task has the kind of task, and a star, before its name.
const frameLine = /^(?:(.*?)\*)?(.*?)@(.*):(\d+):(\d+)$/;
const scripts = new Map<string, { source: string; lineStarts: number[] }>();

/** Is calledFrom, where performer names the function that runs the steps. */
export function calledFromText(steps: AnyFunction, performer: string): (called: AnyFunction) => boolean {
  const text = Function.prototype.toString.call(steps);
  const isInSteps = ({ source, offset }: Frame) => source.slice(Math.max(0, offset - text.length + 1), offset + text.length).includes(text);
  return (called) => {
    let callee: Frame | undefined;
    for (const frame of framesBelow(called)) {
      if (frame.name === performer) return true;
      if (callee && callsMethod(frame, callee)) return false;
      if (isInSteps(frame)) return true;
      callee = frame;
    }
    return false;
  };
}

/** A frame's place is that of the name which it calls. That is not the callee's where the browser is between them. */
function callsMethod({ source, offset }: Frame, callee: Frame): boolean {
  if (/^[gs]et /.test(callee.name) || source.startsWith("new ", offset)) return true;
  if (source[offset - 1] !== ".") return false;
  const call = source.slice(offset, offset + 200);
  const passesReceiver = /^(call|apply)\((?!null|undefined|void)/.test(call);
  return passesReceiver || call.startsWith(`${callee.name.split(/[./]/).at(-1) ?? ""}(`) || isInClass(callee);
}

/** A function with no name is called after the one around it, so this tells a listener from a helper's callback to forEach. */
function isInClass({ name, source }: Frame): boolean {
  const outermost = /^[\w$]+/.exec(name)?.[0].replaceAll("$", "\\$");
  return outermost !== undefined && !new RegExp(`function\\*? ${outermost}\\(|(const|let|var) ${outermost} = (?!class)`).test(source);
}

function* framesBelow(called: AnyFunction): Iterable<Frame> {
  const holder = { stack: "" };
  (NativeError as unknown as { captureStackTrace(holder: object, below: AnyFunction): void }).captureStackTrace(holder, called);
  for (const line of holder.stack.split("\n")) {
    const [, task = "async", name = "", url, row, column] = frameLine.exec(line) ?? [];
    if (url === undefined || task !== "async") return;
    const { source, lineStarts } = scriptAt(url);
    yield { name, source, offset: (lineStarts[Number(row) - 1] ?? 0) + Number(column) - 1 };
  }
}

function scriptAt(url: string) {
  let script = scripts.get(url);
  if (!script) {
    const source = read(url);
    script = { source, lineStarts: [0, ...Array.from(source.matchAll(/\r\n|[\n\r\u2028\u2029]/g), (end) => end.index + end[0].length)] };
    scripts.set(url, script);
  }
  return script;
}

/** The document is served only once, and evaluated code has no URL. */
function read(url: string): string {
  if (!url.startsWith(location.origin) || url.includes(" ") || url === location.href) return "";
  const request = new NativeRequest();
  request.open("GET", url, false);
  request.send();
  return request.responseText;
}
