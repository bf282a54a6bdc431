package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

func goRows() []row {
	return []row{
		{"go-rerun", inGoPackage(goRerun)},
		{"go-edit", inGoPackage(goEdit)},
		{"go-zip", inGoPackage(goZip)},
		{"go-cold", inGoPackage(goCold)},
		{"idle", inGoPackage(goIdle)},
	}
}

const badgeSource = `package badge

import "syscall/js"

var revision = %q

func New(text string) js.Value {
	element := js.Global().Get("document").Call("createElement", "span")
	element.Set("textContent", text)
	element.Set("title", revision)
	return element
}
`

const badgeTests = `package badge

import (
	"syscall/js"
	"testing"
)

func TestText(t *testing.T) {
	if got := New("3 new").Get("textContent").String(); got != "3 new" {
		t.Errorf("got %q", got)
	}
}

func TestLayout(t *testing.T) {
	element := New("wide")
	js.Global().Get("document").Get("body").Call("append", element)
	defer element.Call("remove")
	if element.Get("offsetWidth").Int() == 0 {
		t.Error("the badge takes no room")
	}
}
`

func badgeFiles() map[string]string {
	return map[string]string{
		"go.mod":        "module example.com/badge\n\ngo 1.24\n",
		"badge.go":      fmt.Sprintf(badgeSource, "first"),
		"badge_test.go": badgeTests,
	}
}

// badgeVerdicts is the check of the small package.
func badgeVerdicts(footlight, peer counts) error {
	return exactly(counts{"passed": 2})(footlight, peer)
}

// goSetting is the small package, and the peer to run in it.
type goSetting struct {
	*lab
	dir  string
	peer string
}

// inGoPackage gives a row a package of its own.
func inGoPackage(measure func(context.Context, goSetting) (figures, error)) func(context.Context, *lab) (figures, error) {
	return func(ctx context.Context, l *lab) (figures, error) {
		peer, err := installWasmbrowsertest(ctx)
		if err != nil {
			return figures{}, err
		}
		dir, err := l.workload(badgeFiles())
		if err != nil {
			return figures{}, err
		}
		return measure(ctx, goSetting{l, dir, peer})
	}
}

func goRerun(ctx context.Context, g goSetting) (figures, error) {
	return g.inEditor(ctx, g.dir, func(e *editor) (figures, error) {
		return race{
			work: "Rerun a Go package from the editor", target: 10, check: badgeVerdicts, warm: true,
			footlight: e.runAll(), peers: []contender{g.wasmbrowsertest(".")},
		}.measure(ctx, g.rounds)
	})
}

func goEdit(ctx context.Context, g goSetting) (figures, error) {
	// No cache has seen an edit before, not even from the other tool's turn.
	editIn := func(dir string) func() error {
		return func() error {
			return os.WriteFile(filepath.Join(dir, "badge.go"), fmt.Appendf(nil, badgeSource, rand.Text()), 0o644)
		}
	}
	// The server gets a copy, or it would build the peer's edits too, on the peer's time.
	watched, err := g.workload(badgeFiles())
	if err != nil {
		return figures{}, err
	}
	return g.inEditor(ctx, watched, func(e *editor) (figures, error) {
		return race{
			work: "Save a new edit, then run from the editor", target: 2, check: badgeVerdicts, warm: true,
			footlight: e.runAll().afterEdit(editIn(watched)), peers: []contender{g.wasmbrowsertest(".").afterEdit(editIn(g.dir))},
		}.measure(ctx, g.rounds)
	})
}

func goZip(ctx context.Context, g goSetting) (figures, error) {
	return race{
		work: "`archive/zip`, `-short`, from the command line", target: 3, check: sameTests,
		footlight: g.cli(g.dir, "archive/zip", "--", "-test.short"), peers: []contender{g.wasmbrowsertest("archive/zip", "-short")},
	}.measure(ctx, g.rounds)
}

func goCold(ctx context.Context, g goSetting) (figures, error) {
	return race{
		work: "One Go package, cold, from the command line", target: 1, check: badgeVerdicts,
		footlight: g.cli(g.dir), peers: []contender{g.wasmbrowsertest(".")},
	}.measure(ctx, g.rounds)
}

func goIdle(ctx context.Context, g goSetting) (figures, error) {
	return g.inEditor(ctx, g.dir, func(e *editor) (figures, error) {
		return e.idle(ctx, "The server, idle after listing a Go package", 60)
	})
}

const wasmbrowsertestVersion = "v0.11.0"

func installWasmbrowsertest(ctx context.Context) (string, error) {
	dir, err := peerDir("wasmbrowsertest-" + wasmbrowsertestVersion)
	if err != nil {
		return "", err
	}
	binary := filepath.Join(dir, "wasmbrowsertest")
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	return binary, setUp(ctx, []string{"GOBIN=" + dir}, "go", "install", "github.com/agnivade/wasmbrowsertest@"+wasmbrowsertestVersion)
}

// wasmbrowsertest is `go test -exec`, which is also what an editor runs for it. Like Footlight, it skips vet.
func (g goSetting) wasmbrowsertest(args ...string) contender {
	args = append([]string{"test", "-exec", `"` + g.peer + `"`, "-count=1", "-vet=off", "-v"}, args...)
	return contender{"wasmbrowsertest " + wasmbrowsertestVersion, func(ctx context.Context) (sample, error) {
		cmd := g.command(ctx, g.dir, "go", args...)
		cmd.Env = append(cmd.Env, "GOOS=js", "GOARCH=wasm")
		return timed(cmd, goTestCounts)
	}}
}

var goVerdict = regexp.MustCompile(`(?m)^ *--- (PASS|FAIL|SKIP): `)

func goTestCounts(stdout []byte) counts {
	return countMatches(goVerdict, stdout, map[string]string{"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"})
}

// countMatches reads a peer's verdicts from the first group of each match.
func countMatches(verdict *regexp.Regexp, stdout []byte, outcomes map[string]string) counts {
	verdicts := counts{}
	for _, match := range verdict.FindAllSubmatch(stdout, -1) {
		verdicts[outcomes[string(match[1])]]++
	}
	return verdicts
}
