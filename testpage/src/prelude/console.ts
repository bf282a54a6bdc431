import { inspect } from "./inspect";

/**
 * Sends the console's text to write. The browser's own console would keep every value alive, so it gets none until
 * the function that this returns is called.
 */
export function captureConsole(write: (text: string, isError: boolean) => void): () => void {
  const native = { ...console };
  let echoes = false;
  let printing = false;
  const print = (values: unknown[], isError: boolean) => {
    // A getter or proxy that logs would otherwise recurse.
    if (printing) return;
    printing = true;
    try {
      write(format(values) + "\n", isError);
    } finally {
      printing = false;
    }
  };
  for (const method of ["log", "info", "debug", "dir", "table", "group", "trace", "warn", "error"] as const) {
    console[method] = (...values: unknown[]) => {
      if (echoes) (native[method] as typeof native.log)(...values);
      print(values, method === "warn" || method === "error");
    };
  }
  console.assert = (condition?: boolean, ...values: unknown[]) => {
    if (echoes) native.assert(condition, ...values);
    if (!condition) print(["Assertion failed:", ...values], true);
  };
  return () => {
    echoes = true;
  };
}

/** The Console Standard's formatter. */
function format(values: unknown[]): string {
  const text = (value: unknown) => (typeof value === "string" ? value : inspect(value));
  let next = 1;
  let line = values.length > 0 ? text(values[0]) : "";
  if (typeof values[0] === "string" && values.length > 1) {
    line = line.replace(/%[sdifoOc%]/g, (specifier) => {
      if (specifier === "%%") return "%";
      if (next === values.length) return specifier;
      const value = text(values[next++]);
      if (specifier === "%c") return "";
      if (specifier === "%f") return String(parseFloat(value));
      return specifier === "%d" || specifier === "%i" ? String(parseInt(value, 10)) : value;
    });
  }
  for (; next < values.length; next++) line += " " + text(values[next]);
  return line;
}
