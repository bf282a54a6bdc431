// Trust, several folders, and tests that do not simply pass or fail.
import { scenario } from "./scenario.mjs";

const folders = ["editors/vscode/test/testdata/edges", "examples/go"];

scenario("a workspace of two folders", folders, { trust: true }, (step) => {
  step("lists both in Restricted Mode", async (editor) => {
    await editor.see(".statusbar-item", "Restricted Mode");
    await editor.expand("edges", "waits");
    await editor.seeState("TestWaits", "unset");
    await editor.seeState("example.com/shop", "unset");
  });

  step("asks for trust before a run, and shows the run live", async (editor) => {
    await editor.click("waits", "Run Test");
    await (await editor.see(".monaco-dialog-box .monaco-button", "Trust")).click();
    await editor.seeState("TestWaits", "loading");
    await editor.seeState("TestWaitsItsTurn", "queued");
  });

  step("cancels", async (editor) => {
    await editor.command("Test: Cancel Test Run");
    await editor.seeState("TestWaits", "skipped");
    await editor.seeState("TestWaitsItsTurn", "skipped");
  });

  step("errors the open run when the server is killed, and reloads the tree", async (editor) => {
    await editor.click("waits", "Run Test");
    await editor.seeState("TestWaits", "loading");
    const pid = await editor.server.languageServerPid();
    // Stopped first, so that only its successor can report the change.
    process.kill(pid, "SIGSTOP");
    await editor.replace("edges/waits/waits_test.go", "TestRenamedSoon", "TestRenamed");
    process.kill(pid, "SIGKILL");

    await editor.see(".notification-list-item", "server stopped during the run");
    await editor.seeState("TestWaits", "error");
    await editor.seeState("TestWaitsItsTurn", "error");
    await editor.seeState("TestRenamed", "unset");
    await editor.row("TestRenamedSoon").waitFor({ state: "detached" });
  });

  step("leaves out a hidden test", async (editor) => {
    await editor.row("TestWaits").click({ button: "right" });
    await editor.menu("Hide Test");
    await editor.click("waits", "Run Test");
    await editor.seeState("TestWaitsItsTurn", "passed");
  });

  step("adds a subtest that appears only at run time, and keeps names as text", async (editor) => {
    await editor.expand("mixed", "TestGrows", "TestText");
    await editor.click("mixed", "Run Test");
    await editor.seeState("computed", "passed");
    await editor.seeState("$(bug) <b>", "passed");
    await editor.seeState("TestSkips", "skipped");
  });

  step("shows a test's output line by line, with control codes as text", async (editor) => {
    await editor.command("Test: Show Output");
    await editor.see(".xterm-rows > div", /^first line\s*$/);
    await editor.see(".xterm-rows > div", /^\\x1b\[2Jsecond line/);
  });

  step("opens a frame of a panic's stack", async (editor) => {
    await (await editor.see(".test-output-peek-tree .monaco-list-row", "out of tea")).click();
    await (await editor.see(".multiCallStackFrame .header", "explode.go")).getByLabel("Open File").click();
    await editor.see(".tab.active", "explode.go");
  });
});
