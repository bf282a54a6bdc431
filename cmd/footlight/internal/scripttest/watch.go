package scripttest

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// patience is how long a script waits for output that does not come.
const patience = time.Minute

type watchKey struct{}

// watching is a script's `footlight run --watch` or `footlight record`, if it has one.
type watching struct {
	cmd    *exec.Cmd
	stdout *bufio.Reader
	// run is the output since the last end event.
	run strings.Builder
}

func watch(ts *testscript.TestScript, args []string) {
	cmd, pipe := start(ts, nil, "footlight", append([]string{"run", "--watch", "--json"}, args...)...)
	follow(ts, cmd, pipe)
}

func follow(ts *testscript.TestScript, cmd *exec.Cmd, pipe io.ReadCloser) {
	*ts.Value(watchKey{}).(*watching) = watching{cmd: cmd, stdout: bufio.NewReader(pipe)}
	ts.Defer(func() {
		if cmd.Process.Signal(os.Interrupt) == nil {
			_ = pipe.Close()
			_ = cmd.Wait()
		}
	})
}

func await(ts *testscript.TestScript, args []string) {
	w := ts.Value(watchKey{}).(*watching)
	defer time.AfterFunc(patience, func() { _ = w.cmd.Process.Kill() }).Stop()
	for line := ""; !strings.Contains(line, args[0]); {
		var err error
		if line, err = w.stdout.ReadString('\n'); err != nil {
			ts.Fatalf("no %q came after:\n%s", args[0], &w.run)
		}
		w.run.WriteString(line)
	}
}

func quit(ts *testscript.TestScript, args []string) {
	w := ts.Value(watchKey{}).(*watching)
	ts.Check(w.cmd.Process.Signal(os.Interrupt))
	ended(ts, args)
}

func ended(ts *testscript.TestScript, args []string) {
	w := ts.Value(watchKey{}).(*watching)
	cmd := w.cmd
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	_, err := io.Copy(ts.Stdout(), w.stdout)
	ts.Check(err)
	checkStatus(ts, args[0], cmd.Wait())
	w.cmd = nil
}

func ran(ts *testscript.TestScript, want []string) {
	w := ts.Value(watchKey{}).(*watching)
	text := ts.ReadFile("stdout")
	for whole := w.cmd == nil; !whole; whole = !strings.Contains(text, `"outcome":"aborted"`) {
		await(ts, []string{`"event":"end"`})
		text = w.run.String()
		w.run.Reset()
	}
	s, err := readStream(text)
	ts.Check(err)
	var got []string
	for _, n := range s.nodes {
		if result := n.results[""]; result != nil && result.Flaky {
			got = append(got, n.Name+":flaky")
		} else if result != nil {
			got = append(got, strings.TrimSuffix(n.Name+":"+result.Outcome, ":passed"))
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		ts.Fatalf("ran %q, want %q:\n%s", got, want, text)
	}
}
