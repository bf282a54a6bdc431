import * as vscode from "vscode";
import type { LineCoverage } from "./coverage";
import type { RunOptions } from "./protocol";
import type { Runner } from "./run";

const { Run, Debug, Coverage } = vscode.TestRunProfileKind;

/** Offers each way to run tests. Those without a button of their own in VS Code also get a command, for the menus. */
export function offerProfiles(controller: vscode.TestController, runner: Runner, installed: Promise<string[]>): vscode.Disposable {
  const profile = (label: string, kind: vscode.TestRunProfileKind, options: () => RunOptions, isDefault: boolean) =>
    controller.createRunProfile(
      label,
      kind,
      (request, token) => (request.continuous ? runner.watch(request, token, options().browsers) : runner.run(request, options())),
      isDefault,
    );
  const withCommand = (command: string, label: string, options: RunOptions) => {
    const created = profile(label, Run, () => options, false);
    return vscode.commands.registerCommand(command, (...items: vscode.TestItem[]) =>
      runner.run(new vscode.TestRunRequest(items, [], created, false, false), options),
    );
  };
  const retries = () => vscode.workspace.getConfiguration("footlight").get<number>("retries");

  profile("Run", Run, () => ({ mode: "run", retries: retries() }), true).supportsContinuousRun = true;
  profile("Debug", Debug, () => ({ mode: "debug" }), true);
  profile("Coverage", Coverage, () => ({ mode: "coverage", retries: retries() }), true).loadDetailedCoverage = (_, file) =>
    Promise.resolve((file as LineCoverage).details());
  const inBrowsers = (label: string, browsers: string[]) => {
    profile(label, Run, () => ({ mode: "run", browsers, retries: retries() }), false).supportsContinuousRun = true;
  };
  void installed.then((browsers) => {
    for (const name of browsers) inBrowsers(`Run in ${name.charAt(0).toUpperCase()}${name.slice(1)}`, [name]);
    if (browsers.length > 1) inBrowsers("Run in All Browsers", browsers);
  });
  return vscode.Disposable.from(
    withCommand("footlight.showInBrowser", "Show in Browser", { mode: "show" }),
    withCommand("footlight.repeatUntilFailure", "Repeat Until Failure", { mode: "run", untilFailure: true }),
  );
}
