// Drives VS Code as a user does. Every method waits for what it needs to be on screen.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { startCodeServer } from "./code-server.mjs";
import { startScreen } from "./screen.mjs";

const root = path.join(import.meta.dirname, "../../..");
// Long enough for a first Go build with an empty cache.
const timeout = 120_000;
const testingView = '.activitybar a.action-label[aria-label^="Testing"]';

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "editor.minimap.enabled": false,
  "terminal.integrated.gpuAcceleration": "off",
  "remote.autoForwardPorts": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "testing.automaticallyOpenTestResults": "neverOpen",
  "testing.automaticallyOpenPeekView": "never",
};

/**
 * Opens VS Code on temporary copies of `folders`, which are relative to the repository. Call `close` when done.
 * With `trust`, the workspace starts in Restricted Mode. Each folder gets the repository's npm `packages`.
 * With `screen`, the server can open windows.
 */
export async function openEditor(folders, { settings = {}, trust = false, screen = false, packages = [] } = {}) {
  const editor = new Editor(await mkdtemp(path.join(tmpdir(), "footlight-vscode-")));
  try {
    if (screen) editor.screen = await startScreen();
    await editor.start(folders, packages, { settings: { ...quietSettings, ...settings }, trust, screen: editor.screen });
  } catch (error) {
    await editor.close();
    throw error;
  }
  return editor;
}

class Editor {
  constructor(dir) {
    this.dir = dir;
  }

  async start(folders, packages, options) {
    const copies = folders.map((folder) => this.path(path.basename(folder)));
    await Promise.all(folders.map((folder, i) => cp(path.join(root, folder), copies[i], { recursive: true })));
    for (const modules of copies.map((copy) => path.join(copy, "node_modules"))) {
      for (const name of packages) {
        await cp(path.join(root, "node_modules", name), path.join(modules, name), { recursive: true });
      }
    }
    const workspace = this.path("all.code-workspace");
    await writeFile(workspace, JSON.stringify({ folders: copies.map((copy) => ({ path: copy })) }));

    this.server = await startCodeServer(this.path("home"), options);
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 760 } });
    this.page.setDefaultTimeout(timeout);
    const query = new URLSearchParams(copies.length === 1 ? { folder: copies[0] } : { workspace });
    await this.page.goto(`${this.server.url}?${query}`);
    await this.page.locator(testingView).click();
  }

  /** Loads the window anew, which starts another extension host and language server. */
  async reload() {
    await this.page.reload();
    await this.see(testingView);
    await this.command("Testing: Focus on Test Explorer View");
  }

  async close() {
    await this.browser?.close();
    await this.server?.stop();
    await this.screen?.stop();
    await rm(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Where a copied file is; its first part is the name of its folder. */
  path(file) {
    return path.join(this.dir, file);
  }

  /** Changes a file on disk, behind the editor's back. */
  async replace(file, from, to) {
    const text = await readFile(this.path(file), "utf8");
    assert.ok(text.includes(from), `${file} does not hold ${from}`);
    await writeFile(this.path(file), text.split(from).join(to));
  }

  /** Waits for an element, which may be narrowed by its text. */
  async see(selector, hasText) {
    const element = this.page.locator(selector, { hasText }).first();
    await element.waitFor();
    return element;
  }

  async seeGone(selector) {
    await this.page.locator(selector).first().waitFor({ state: "hidden" });
  }

  /** Runs a command by its title in the palette. */
  async command(title) {
    await this.#pick(`>${title}`, title);
  }

  /** Waits for text in the open Markdown preview. */
  async seePreview(selector, hasText) {
    await this.page.frameLocator("iframe.webview").frameLocator("#active-frame").locator(selector, { hasText }).first().waitFor();
  }

  /** Chooses from the open context menu, by keyboard: a menu ignores the mouse for its first moments. */
  async menu(label) {
    await (await this.see(".monaco-menu .action-menu-item", label)).hover();
    await this.page.keyboard.press("Enter");
  }

  async openFile(name) {
    await this.#pick(name, name);
    await this.see(".tab.active", name);
  }

  async #pick(query, label) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(query);
    await this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
  }

  /** Puts the cursor at the end of the line that holds `text`. */
  async goTo(text) {
    await (await this.see(".editor-instance .view-line", text)).click({ position: { x: 1, y: 5 } });
    await this.page.keyboard.press("End");
  }

  /** Inserts text at the cursor, without saving. */
  async type(text) {
    await this.page.keyboard.insertText(text);
  }

  /** Waits for the gutter to show a state beside the line that holds `text`. */
  seeGlyph(text, state) {
    return this.#seeBeside(text, `.testing-run-glyph.codicon-testing-${state}-icon`);
  }

  /** Waits for a failure's message at the end of the line that holds `text`. */
  seeMessage(text, message) {
    return this.#seeBeside(text, ".test-error-content-widget", message);
  }

  /** Waits for the gutter to mark the line that holds `text` as hit or miss. */
  seeCoverage(text, kind) {
    return this.#seeBeside(text, `.coverage-deco-gutter.coverage-deco-${kind}`);
  }

  /** Waits for the debugger to stop on the line that holds `text`. */
  seeStop(text) {
    return this.#seeBeside(text, ".debug-top-stack-frame-line");
  }

  async #seeBeside(text, selector, content = "") {
    const found = await this.page.waitForFunction(findBeside, { text, selector, content });
    return found.asElement();
  }

  /** The explorer's row for a test, once its ancestors are expanded. After a run, its label ends with notes. */
  row(name) {
    const literal = name.replace(/\W/g, "\\$&");
    const label = this.page.locator(".label", { hasText: new RegExp(`^${literal}(to review(: )?)?([\\d.]+m?s)?$`) });
    return this.page.locator(".test-explorer .monaco-list-row").filter({ has: label });
  }

  /** Expands rows, each in turn. */
  async expand(...names) {
    for (const name of names) {
      const row = this.row(name).and(this.page.locator("[aria-expanded]"));
      if ((await row.getAttribute("aria-expanded")) === "false") await row.locator(".monaco-tl-twistie").click();
    }
  }

  /** Clicks one of the buttons on a row. */
  async click(name, button) {
    await this.row(name).hover();
    await this.row(name).getByLabel(button, { exact: true }).click();
  }

  /** Waits for a row's icon: passed, failed, error, skipped, queued, unset, or loading while it runs. */
  async seeState(name, state) {
    const icon = state === "loading" ? ".codicon-loading" : `.codicon-testing-${state}-icon`;
    await this.row(name).locator(icon).waitFor();
  }

  /** Waits until the explorer shows this picture: a row a line, indented by depth, with its state if it has one. */
  async seeTree(picture) {
    const lines = picture.split("\n").filter((line) => line.trim());
    const margin = lines[0].search(/\S/);
    const expected = lines.map((line) => line.slice(margin)).join("\n");
    try {
      await this.page.waitForFunction(`(${drawTree})() === ${JSON.stringify(expected)}`);
    } catch {
      assert.equal(await this.page.evaluate(drawTree), expected);
    }
  }

  /** Saves the window as dist/screenshots/NAME.png. */
  async screenshot(name) {
    const dir = path.join(root, "dist/screenshots");
    await mkdir(dir, { recursive: true });
    await this.page.screenshot({ path: path.join(dir, `${name.replace(/\W+/g, "-")}.png`) });
  }
}

/** Runs in the page. */
function drawTree() {
  return [...document.querySelectorAll(".test-explorer .monaco-list-rows .monaco-list-row")]
    .sort((a, b) => a.dataset.index - b.dataset.index)
    .map((row) => {
      const state = row.querySelector(".computed-state")?.className.match(/codicon-(?:testing-)?([a-z]+)/)?.[1];
      const indent = "  ".repeat(row.ariaLevel - 1);
      const name = row.querySelector(".label").textContent.replace(/[\d.]+m?s$/, "");
      return indent + name + (state && state !== "unset" ? ` (${state})` : "");
    })
    .join("\n");
}

/** Runs in the page. The editor draws glyphs and messages in layers of their own, so only position ties them to a line. */
function findBeside({ text, selector, content }) {
  const holds = (element, part) => element.textContent.replace(/\s/g, " ").includes(part);
  const line = [...document.querySelectorAll(".editor-instance .view-line")].find((each) => holds(each, text));
  const row = line?.getBoundingClientRect();
  return [...document.querySelectorAll(selector)].find((element) => {
    const { top, height } = element.getBoundingClientRect();
    return row && holds(element, content) && Math.abs(top + height / 2 - (row.top + row.height / 2)) < row.height / 2;
  });
}
