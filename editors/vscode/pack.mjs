// Adds the extension to a folder that holds the binary and its licences, and packs that. scripts/dist calls this.
import { appendFile, copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import manifest from "./package.json" with { type: "json" };

const [stage, version, target, packagePath] = process.argv.slice(2);
const here = import.meta.dirname;

const { metafile } = await build({
  entryPoints: [path.join(here, "src/extension.ts")],
  outdir: stage,
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const bundled = Object.keys(metafile.inputs).flatMap((input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
for (const folder of new Set(bundled.sort())) {
  const licence = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!licence) throw new Error(`${folder} has no licence file, so it cannot be passed on`);
  const terms = await readFile(path.join(folder, licence), "utf8");
  await appendFile(path.join(stage, "NOTICES"), `\n==== ${folder.split("node_modules/").at(-1)}/${licence} ====\n\n${terms.trim()}\n`);
}

for (const file of ["README.md", "../../CHANGELOG.md", "../../footlight.schema.json", "../../footlight.objects.schema.json"]) {
  await copyFile(path.join(here, file), path.join(stage, path.basename(file)));
}
await writeFile(path.join(stage, "package.json"), JSON.stringify({ ...manifest, version }));
await mkdir(path.dirname(packagePath), { recursive: true });
await createVSIX({ cwd: stage, packagePath: path.resolve(packagePath), target, dependencies: false, allowMissingRepository: true });
