import type { Failure } from "../script/failure";
import type { TaskError } from "./api";

const mostCauses = 8;
// eslint-disable-next-line no-control-regex -- colours begin with an escape
const colours = /\x1b\[[\d;]*m/g;

export function plain(text: string): string {
  return text.replace(colours, "");
}

/** Describes the errors of a result, each once: every try of a test adds its own. */
export function failuresOf(errors: TaskError[] = []): Failure[] {
  const failures = new Map(errors.map(failureOf).map((failure) => [JSON.stringify(failure), failure]));
  return failures.size > 0 ? [...failures.values()] : [{ message: "Vitest failed it, and gave no error." }];
}

function failureOf(error: TaskError): Failure {
  const chain = [error];
  for (let { cause } = error; cause != null && chain.length <= mostCauses; { cause } = cause as TaskError) {
    chain.push(typeof cause === "object" ? cause : { message: cause });
  }
  const compared = chain.find(({ diff, expected, actual }) => diff && typeof expected === "string" && typeof actual === "string");
  return {
    message: plain(chain.map(headline).join("\nCaused by: ")),
    stack: chain.flatMap(({ stack }) => (typeof stack === "string" ? stack : [])).join("\n"),
    ...(compared && { expected: plain(compared.expected as string), actual: plain(compared.actual as string) }),
  };
}

function headline(error: TaskError): string {
  const { name, message } = error;
  if (typeof message !== "string") return `${JSON.stringify(message ?? error)} was thrown`;
  return [name, message].filter((part) => part && typeof part === "string").join(": ");
}
