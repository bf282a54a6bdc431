// Packs the extension and the footlight binary as dist/footlight.vsix. GOOS and GOARCH choose the platform.
import { execFileSync } from "node:child_process";
import { copyFile, mkdir, rm } from "node:fs/promises";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const here = import.meta.dirname;
const root = path.join(here, "../..");
const stage = path.join(root, "dist/vscode");

const go = (...args) => execFileSync("go", args, { cwd: root, encoding: "utf8" });
const { GOOS, GOARCH, GOEXE } = JSON.parse(go("env", "-json", "GOOS", "GOARCH", "GOEXE"));
const vscodeNames = { windows: "win32", amd64: "x64", arm: "armhf" };

await rm(stage, { recursive: true, force: true });
await mkdir(stage, { recursive: true });
go("build", "-ldflags=-s -w", "-o", path.join(stage, "bin", `footlight${GOEXE}`), "./cmd/footlight");
await build({
  entryPoints: [path.join(here, "src/extension.ts")],
  outdir: stage,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
for (const file of ["package.json", "README.md", "../../LICENSE", "../../footlight.schema.json", "../../footlight.objects.schema.json"]) {
  await copyFile(path.join(here, file), path.join(stage, path.basename(file)));
}
await createVSIX({
  cwd: stage,
  packagePath: path.join(root, "dist/footlight.vsix"),
  target: [GOOS, GOARCH].map((name) => vscodeNames[name] ?? name).join("-"),
  dependencies: false,
  allowMissingRepository: true,
});
