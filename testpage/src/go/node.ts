// The parts of Node's fs, process and path that Go's syscall package calls.
import type { Call, FileLine, Reply } from "./fileline";

export interface Identity {
  pid: number;
  ppid: number;
  uid: number;
  gid: number;
  inProcessHTTP: boolean;
}

type WriteStream = (fd: number, bytes: Uint8Array) => void;
/** Says for how long a write to a stream blocks, if it does. */
type PauseAfter = (bytes: Uint8Array) => Promise<unknown> | undefined;
type Callback = (error: Error | null, value?: unknown) => void;

interface Status {
  mode: number;
}

interface Opened {
  fd: number;
  stat: Status;
  entries: string[] | null;
}

const constants = { O_WRONLY: 0o1, O_RDWR: 0o2, O_CREAT: 0o100, O_EXCL: 0o200, O_TRUNC: 0o1000, O_APPEND: 0o2000, O_DIRECTORY: 0o200000 };
const plainCalls = "chmod chown close fchmod fchown fsync ftruncate lchown link mkdir readlink rename rmdir symlink truncate unlink utimes";
const maxTransfer = 8 << 20;
const typeBits = 0o170000;
const directory = 0o040000;
const pipe = 0o010600;

const failure = (code: string) => Object.assign(new Error(code), { code });
const withMethods = (status: Status) => ({ ...status, isDirectory: () => (status.mode & typeBits) === directory });
const streamStatus = { dev: 0, ino: 0, mode: pipe, nlink: 1, uid: 0, gid: 0, rdev: 0, size: 0, blksize: 0, blocks: 0, atimeMs: 0, mtimeMs: 0, ctimeMs: 0 };

function fileSystem(line: FileLine, writeStream: WriteStream, pauseAfter: PauseAfter) {
  const ask = (call: Call, callback: Callback, convert: (value: never, data: Uint8Array) => unknown = (value) => value, data?: Uint8Array) => {
    const done = ({ code, value }: Reply, answer: Uint8Array) => {
      if (code) callback(failure(code));
      else callback(null, convert(value as never, answer));
    };
    line.send(call, done, data);
  };

  // Go follows each open with an fstat and, for a folder, a readdir. The host has sent both answers along.
  const justOpened = new Map<number, Opened & { path: string }>();
  const justListed = new Map<string, string[]>();

  const fs: Record<string, unknown> = {
    constants,
    open(path: string, flags: number, mode: number, callback: Callback) {
      ask({ call: "open", paths: [path], numbers: [flags, mode] }, callback, (opened: Opened) => {
        justOpened.set(opened.fd, { ...opened, path });
        return opened.fd;
      });
    },
    fstat(fd: number, callback: Callback) {
      const opened = justOpened.get(fd);
      justOpened.delete(fd);
      if (opened?.entries) justListed.set(opened.path, opened.entries);
      if (opened || fd <= 2) callback(null, withMethods(opened?.stat ?? streamStatus));
      else ask({ call: "fstat", numbers: [fd] }, callback, withMethods);
    },
    readdir(path: string, callback: Callback) {
      const entries = justListed.get(path);
      justListed.delete(path);
      if (entries) callback(null, entries);
      else ask({ call: "readdir", paths: [path] }, callback);
    },
    read(fd: number, buffer: Uint8Array, offset: number, length: number, position: number | null, callback: Callback) {
      ask({ call: "read", numbers: [fd, length, position] }, callback, (_, data) => {
        buffer.set(data, offset);
        return data.length;
      });
    },
    write(fd: number, buffer: Uint8Array, offset: number, length: number, position: number | null, callback: Callback) {
      if (fd === 1 || fd === 2) {
        writeStream(fd, buffer.subarray(offset, offset + length));
        const pause = pauseAfter(buffer);
        if (pause) void pause.then(() => callback(null, length));
        else callback(null, length);
        return;
      }
      // Go writes the rest after a short write.
      const data = buffer.subarray(offset, offset + Math.min(length, maxTransfer));
      ask({ call: "write", numbers: [fd, position] }, callback, undefined, data);
    },
    // The runtime's own prints, such as a panic's.
    writeSync(fd: number, buffer: Uint8Array) {
      writeStream(fd, buffer);
      return buffer.length;
    },
  };
  for (const call of ["stat", "lstat"]) {
    fs[call] = (path: string, callback: Callback) => {
      ask({ call, paths: [path] }, callback, withMethods);
    };
  }
  for (const call of plainCalls.split(" ")) {
    fs[call] = (...args: unknown[]) => {
      const callback = args.pop() as Callback;
      const paths = args.filter((arg) => typeof arg === "string");
      const numbers = args.filter((arg) => typeof arg === "number");
      if (paths.length === 0 && (numbers[0] ?? 0) <= 2) callback(null);
      else ask({ call, paths, numbers }, callback);
    };
  }
  return fs;
}

export function nodeGlobals(line: FileLine, dir: string, identity: Identity, writeStream: WriteStream, pauseAfter: PauseAfter) {
  let mask = 0o022;
  const process = {
    // Package net/http leaves fetch alone when it believes that it runs in Node.
    argv0: identity.inProcessHTTP ? "node" : "footlight",
    pid: identity.pid,
    ppid: identity.ppid,
    getuid: () => identity.uid,
    geteuid: () => identity.uid,
    getgid: () => identity.gid,
    getegid: () => identity.gid,
    getgroups: () => [identity.gid],
    umask(next: number) {
      const previous = mask;
      mask = next;
      return previous;
    },
    cwd: () => dir,
    chdir(path: string) {
      const { code, value } = line.sendBlocking({ call: "chdir", paths: [path] });
      if (code) throw failure(code);
      dir = value as string;
    },
  };
  // Go keeps the result only to pass it to chdir, so the host does the cleaning.
  const path = { resolve: (name: string) => (/^([A-Za-z]:)?\//.test(name) ? name : `${dir}/${name}`) };

  // Go makes one callback for each file call, and lets go of it afterwards.
  let fileCalls = 0;
  const fs = fileSystem(line, writeStream, pauseAfter);
  for (const [name, member] of Object.entries(fs)) {
    if (typeof member !== "function" || name === "writeSync") continue;
    fs[name] = (...args: unknown[]) => {
      fileCalls++;
      Reflect.apply(member, fs, args);
    };
  }
  return { globals: { fs, process, path }, fileCalls: () => fileCalls };
}
