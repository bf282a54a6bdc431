import type { Channel } from "../channel";

/** Gives the settings that send a program's output to the host. Its standard input is empty. */
export function standardStreams(channel: Channel) {
  // Emscripten's terminal passes on lines, and stamps itself with the time after each write. That shows which lines
  // were written together, and so where a failure's message ends and the test's own output goes on.
  let sameWrite = false;
  const now = Date.now.bind(Date);
  Date.now = () => {
    sameWrite = false;
    return now();
  };

  // Standard error is taken by the byte, so that text without a line end goes to the test that wrote it.
  const decoder = new TextDecoder();
  let bytes: number[] = [];
  const flush = () => {
    if (bytes.length === 0) return;
    channel.send("stderr", { text: decoder.decode(new Uint8Array(bytes), { stream: true }) });
    bytes = [];
  };
  const longest = 0x10000;
  const newline = 10;

  const settings = {
    stdin: () => null,
    print(line: string) {
      flush();
      channel.send("stdout", { text: line + "\n", sameWrite });
      sameWrite = true;
    },
    stderr(byte: number) {
      if (bytes.push(byte) === longest || byte === newline) flush();
    },
    printErr(line: string) {
      flush();
      channel.send("terminal", { text: line + "\n" });
    },
  };
  return { settings, flush };
}
