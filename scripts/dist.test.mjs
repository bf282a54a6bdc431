// Installs each of this platform's packages as docs/install.md says, outside the checkout, and runs an example with it.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

const root = path.join(import.meta.dirname, "..");
const temp = await mkdtemp(path.join(tmpdir(), "footlight packages "));
const release = path.join(temp, "release");
const version = (await readFile(path.join(root, "cmd/footlight/VERSION"), "utf8")).trim();
const binaryPackage = `footlight-${process.platform}-${process.arch}`;

async function run(cwd, [command, ...args], env) {
  return (await promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env } })).stdout;
}

const [goos, goarch] = (await run(root, ["go", "env", "GOOS", "GOARCH"])).split("\n");

async function emptyFolder(name) {
  await mkdir(path.join(temp, name), { recursive: true });
  return path.join(temp, name);
}

/** Copies an example, which finds its framework in the folder above. */
async function example(parent) {
  const folder = path.join(parent, "example");
  await cp(path.join(root, "examples/contracts"), folder, { recursive: true });
  await mkdir(path.join(parent, "node_modules"));
  for (const name of ["mocha", "chai"]) await symlink(path.join(root, "node_modules", name), path.join(parent, "node_modules", name));
  return folder;
}

async function assertWorks(footlight, folder) {
  assert.equal(await run(folder, [footlight, "--version"]), `footlight version ${version}\n`);
  assert.match(await run(folder, [footlight, "run", "--offline", "--json"]), /"counts":\{"passed":\d+\}/);
}

describe("packages", { concurrency: 2 }, () => {
  before(() => run(root, ["go", "run", "./scripts/dist", "-out", release, `${goos}/${goarch}`]));
  after(() => rm(temp, { recursive: true }));

  it("have checksums", async () => {
    assert.equal((await run(release, ["shasum", "--check", "SHA256SUMS"])).match(/: OK$/gm).length, 4);
  });

  it("an archive runs an example, and has completions and the licences of what is linked", async () => {
    const folder = await emptyFolder("archive");
    const name = `footlight_${version}_${goos}_${goarch}`;
    await run(folder, ["tar", "-xzf", path.join(release, `${name}.tar.gz`)]);
    const footlight = path.join(folder, name, "footlight");
    await assertWorks(footlight, await example(folder));

    const notices = await readFile(path.join(folder, name, "NOTICES"), "utf8");
    const linked = (await run(folder, ["go", "version", "-m", footlight])).match(/(?<=^\tdep\t)\S+/gm);
    for (const module of ["Go", "github.com/evanw/esbuild/internal/xxhash", ...linked]) assert.ok(notices.includes(`==== ${module}/`), module);
    assert.match(await run(path.join(folder, name), ["bash", "-c", "source completions/footlight.bash && complete -p footlight"]), /-F \w+ footlight/);
  });

  it("the extension's own binary runs an example", async () => {
    const folder = await emptyFolder("vsix");
    await run(folder, ["unzip", "-q", path.join(release, `${binaryPackage}-${version}.vsix`)]);
    await assertWorks(path.join(folder, "extension/bin/footlight"), await example(folder));
    assert.equal(JSON.parse(await readFile(path.join(folder, "extension/package.json"))).version, version);
    assert.match(await readFile(path.join(folder, "extension/NOTICES"), "utf8"), /^==== vscode-languageclient\//m);
  });

  it("go install in a clone runs an example", async () => {
    const folder = await emptyFolder("go");
    await run(folder, ["git", "clone", "--quiet", "--depth=1", pathToFileURL(root).href, "clone"]);
    await run(path.join(folder, "clone"), ["go", "install", "./cmd/footlight"], { GOBIN: folder });
    await assertWorks(path.join(folder, "footlight"), await example(folder));
  });

  describe("from npm", { concurrency: 1 }, () => {
    const asked = [];
    const registry = createServer((request, response) => {
      asked.push(request.url);
      response.writeHead(404).end();
    });
    let project, footlight;

    const npm = (...args) =>
      run(project, ["npm", ...args, "--no-audit", "--no-update-notifier", `--cache=${temp}/npm-cache`, `--registry=http://127.0.0.1:${registry.address().port}`]);

    async function typeCheck(source) {
      await writeFile(path.join(project, "check.ts"), `import { near, tester } from "footlight";\n${source}`);
      const tsc = [process.execPath, path.join(root, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "--skipDefaultLibCheck"];
      await run(project, [...tsc, "check.ts"]).catch((error) => assert.fail(error.stdout));
    }

    before(async () => {
      await once(registry.listen(0, "127.0.0.1"), "listening");
      project = await example(await emptyFolder("npm"));
      footlight = path.join(project, "node_modules/.bin/footlight");
      await writeFile(path.join(project, "package.json"), '{ "type": "module" }');
    });
    after(() => registry.close());

    it("the launcher names the package that it lacks, and npm asks no registry for it", async () => {
      await npm("install", "--save-dev", path.join(release, `footlight-${version}.tgz`));
      await assert.rejects(run(project, [footlight]), { code: 2, stderr: new RegExp(`${binaryPackage} ${version} is not installed`) });
      assert.deepEqual(asked, []);
    });

    it("the two tarballs run an example", async () => {
      await npm("install", "--save-optional", path.join(release, `${binaryPackage}-${version}.tgz`));
      await assertWorks(footlight, project);
      assert.deepEqual(asked, []);
    });

    it("tsc sees the module's types, and the testers' once they are written", async () => {
      await typeCheck(`// @ts-expect-error\nnear("1");\nawait (await tester("Any")).Action();`);
      await cp(path.join(root, "examples/testers/shop"), path.join(project, "shop"), { recursive: true });
      await writeFile(path.join(project, "footlight.json"), '{ "testers": [{ "command": ["python3", "shop/tester.py"] }] }');
      await run(project, [footlight, "types"]);
      await typeCheck(`const shop = await tester("Shop");\nvoid shop.AddProduct;\n// @ts-expect-error\nvoid shop.Unknown;`);
    });

    it("signals reach the binary, and its status comes back", async () => {
      await assert.rejects(run(project, [footlight, "rnu"]), { code: 2 });
      await writeFile(path.join(project, "waits.test.js"), 'import { it } from "mocha";\nit("waits", () => new Promise(() => {})).timeout(0);');
      const child = spawn(footlight, ["run", "--offline", "--json", "waits.test.js"], { cwd: project });
      const exited = once(child, "exit");
      let event;
      for await (const line of createInterface({ input: child.stdout })) {
        event = JSON.parse(line);
        if (event.event === "started") child.kill("SIGTERM");
      }
      assert.deepEqual(event.counts, { aborted: 1 });
      assert.deepEqual(await exited, [1, null]);
    });
  });
});
