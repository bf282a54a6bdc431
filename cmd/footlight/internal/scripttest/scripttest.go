// Package scripttest runs txtar scenarios against the footlight command, as a subprocess with a real browser.
//
// Beside testscript's own, a script has the conditions [browser] and [firefox], and these commands:
//
//	exits STATUS PROGRAM [ARG...]
//		is exec, for a program that must end with exactly that status.
//	picture [-m] [-o] [-b BROWSER] FILE
//		checks the rules of a --json stream, and prints its tree with outcomes and the place of each failure.
//		-m adds messages (the first line) with expected and actual values, and -o adds output. FILE may be stdout.
//		-b picks the results of one of several browsers.
//	stop-at TEXT HOW STATUS PROGRAM [ARG...]
//		is exits, but stops the program once a line of its stdout contains TEXT. HOW is INT, TERM or close (its stdout).
//	watch [ARG...]
//		starts `footlight run --watch --json`. await TEXT reads its output up to the text, and quit STATUS interrupts it.
//	display
//		starts Xvfb, and sets DISPLAY.
//	record ARG...
//		starts `footlight record`, with its stderr and stdout as one, for await and quit. ended STATUS waits for its own end.
//	point TITLE RIGHT UP
//		moves the pointer to so many pixels from a window's bottom left, and waits until $TESTDATA/pointer.js has seen it.
//	ran [NAME[:OUTCOME]...]
//		checks all results of its next whole run, or else of the --json stream on stdout. The default outcome is passed.
//	empty DIR
//		checks that a folder has nothing in it.
//	packages NAME[=ALIAS]...
//		links npm packages of the checkout into ./node_modules, in place of any that are there. ALIAS is the name under
//		which package.json installs another version.
//
// A script that needs a browser starts with `[!browser] skip 'no browser'`, which fails instead under CI=true.
// A script named vitest_* runs twice, as NAME_v4 and NAME_v5, with all packages of testdata/vitest4 or vitest5 in
// ./node_modules. It has the conditions [vitest4] and [vitest5], and $VITEST_MAJOR.
// $TESTDATA is the folder for files that several scripts share.
// With UPDATE_SCRIPTS=1, a cmp that fails rewrites the script's expected file.
package scripttest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"footlight/executor/browser"
)

// Run runs each script of a folder as a subtest.
func Run(t *testing.T, dir string) {
	browserPath, noBrowser := browser.Find("", false)
	_, noFirefox := browser.Find("firefox", false)
	shared := goSettings(t)
	nodeModules := filepath.Join(filepath.Dir(shared["GOMOD"]), "node_modules")
	shared["TESTDATA"] = filepath.Join(filepath.Dir(shared["GOMOD"]), "cmd", "footlight", "testdata")
	delete(shared, "GOMOD")
	shared["FOOTLIGHT_BROWSER"] = browserPath
	shared["GTEST_ROOT"], shared["EM_BINARYEN_ROOT"] = os.Getenv("GTEST_ROOT"), os.Getenv("EM_BINARYEN_ROOT")
	for _, name := range []string{"CARGO_HOME", "RUSTUP_HOME", "CARGO_TARGET_DIR"} {
		if value, set := os.LookupEnv(name); set {
			shared[name] = value
		}
	}
	shared["HOME"] = os.Getenv("HOME")
	params := testscript.Params{
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") == "1",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    command(2, exits),
			"picture":  command(1, picture),
			"stop-at":  command(4, stopAt),
			"watch":    command(0, watch),
			"await":    command(1, await),
			"ran":      command(0, ran),
			"quit":     command(1, quit),
			"display":  command(0, display),
			"record":   command(1, record),
			"point":    command(3, point),
			"ended":    command(1, ended),
			"empty":    command(1, empty),
			"packages": command(1, packages(nodeModules)),
		},
		Setup: func(env *testscript.Env) error {
			for name, value := range shared {
				env.Setenv(name, value)
			}
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, ".config"))
			env.Values[watchKey{}] = &watching{}
			env.Values[environmentKey{}] = env.Vars
			return nil
		},
		Condition: func(name string) (bool, error) {
			missing, known := map[string]error{"browser": noBrowser, "firefox": noFirefox}[name]
			switch {
			case !known:
				return false, fmt.Errorf("unknown condition %q", name)
			case missing != nil && os.Getenv("CI") == "true":
				return false, missing
			}
			return missing == nil, nil
		},
	}
	scripts, _ := filepath.Glob(filepath.Join(dir, "*.txtar"))
	onVitest := params
	for _, script := range scripts {
		if strings.HasPrefix(filepath.Base(script), "vitest_") {
			onVitest.Files = append(onVitest.Files, script)
		} else {
			params.Files = append(params.Files, script)
		}
	}
	testscript.Run(t, params)
	if len(onVitest.Files) > 0 {
		runOnVitest(t, onVitest, "4", shared["TESTDATA"])
		runOnVitest(t, onVitest, "5", shared["TESTDATA"])
	}
}

// goSettings lets scripts share the user's caches, without which each would compile the standard library.
func goSettings(t *testing.T) map[string]string {
	out, err := exec.CommandContext(t.Context(), "go", "env", "-json", "GOMOD", "GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB", "GONOSUMDB").Output()
	if err != nil {
		t.Fatalf("go env: %v", err)
	}
	var settings map[string]string
	if err := json.Unmarshal(out, &settings); err != nil {
		t.Fatalf("go env: %v", err)
	}
	return settings
}

func command(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("usage: at least %d arguments, and no !", minArgs)
		}
		run(ts, args)
	}
}

func empty(ts *testscript.TestScript, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(entries) > 0 {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}
