package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"footlight/discovery/process"
	"footlight/executor/browser"
)

// lab is what all rows share: the binary, one browser, one environment and a temporary folder.
type lab struct {
	rounds    int
	dir       string
	footlight string
	browser   string
	// env is small, as wasmbrowsertest fails when it does not fit Go's limit for a wasm program.
	env []string
}

func newLab(ctx context.Context, rounds int) (*lab, error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	l := &lab{rounds: rounds, dir: dir, footlight: filepath.Join(dir, "footlight")}
	if err := l.equip(ctx); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *lab) equip(ctx context.Context) (err error) {
	if l.browser, err = realBrowser(); err != nil {
		return err
	}
	// wasmbrowsertest has no setting for the browser, and looks for this name first.
	if err := os.Symlink(l.browser, filepath.Join(l.dir, "headless_shell")); err != nil {
		return err
	}
	// karma-esbuild fails in a project that is inside the temporary folder.
	temporary := filepath.Join(l.dir, "tmp")
	if err := os.Mkdir(temporary, 0o755); err != nil {
		return err
	}
	l.env = []string{
		"PATH=" + l.dir + string(os.PathListSeparator) + os.Getenv("PATH"),
		"FOOTLIGHT_BROWSER=" + l.browser,
		"CHROME_BIN=" + l.browser,
		"CHROME_PATH=" + l.browser,
		"TMPDIR=" + temporary,
	}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "GOCACHE", "GOMODCACHE", "GOPATH", "GOROOT", "GOTOOLCHAIN", "CARGO_HOME", "RUSTUP_HOME"} {
		if value, ok := os.LookupEnv(name); ok {
			l.env = append(l.env, name+"="+value)
		}
	}
	return setUp(ctx, []string{"CGO_ENABLED=0"}, "go", "build", "-o", l.footlight, "footlight/cmd/footlight")
}

func (l *lab) close() {
	if err := os.RemoveAll(l.dir); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
	}
}

// realBrowser looks past Debian's wrapper script, through which peers leave a browser behind on every run.
func realBrowser() (string, error) {
	found, err := browser.Find("", false)
	if err != nil {
		return "", err
	}
	if wrapped, err := exec.LookPath(filepath.Join("/usr/lib/chromium", filepath.Base(found))); err == nil && filepath.Dir(found) == "/usr/bin" {
		return wrapped, nil
	}
	return found, nil
}

// workload writes files into a new folder.
func (l *lab) workload(files map[string]string) (string, error) {
	dir, err := os.MkdirTemp(l.dir, "workload")
	if err != nil {
		return "", err
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func (l *lab) command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := process.Command(ctx, name, args...)
	cmd.Dir, cmd.Env = dir, append([]string(nil), l.env...)
	return cmd
}

// program is a contender that starts anew for each run.
func (l *lab) program(name, dir string, read func(stdout []byte) counts, command ...string) contender {
	return contender{name, func(ctx context.Context) (sample, error) {
		return timed(l.command(ctx, dir, command[0], command[1:]...), read)
	}}
}

// timed runs a command to its end, and reads the verdicts from its output after the clock has stopped.
// The verdicts, not the exit status, say whether the run counts.
func timed(cmd *exec.Cmd, read func(stdout []byte) counts) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return sample{}, err
	}
	err := cmd.Wait()
	took := time.Since(start)
	_ = process.KillGroup(cmd.Process) // Most runs leave nothing to end.

	verdicts := read(stdout.Bytes())
	if len(verdicts) == 0 {
		return sample{}, fmt.Errorf("%s ran no tests (%s):\n%s%s", cmd, fmt.Sprint(err), &stdout, &stderr)
	}
	return sample{took: took, verdicts: verdicts, peakMB: peakMB(cmd.ProcessState)}, nil
}

// setUp runs a command that is not measured, in the user's own environment.
func setUp(ctx context.Context, env []string, name string, args ...string) error {
	cmd := process.Command(ctx, name, args...)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// peerDir is where one version of a peer is installed: the cache that scripts/with uses too.
func peerDir(name string) (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "footlight-dev", name), err
}

func (l *lab) method(ctx context.Context) string {
	version, err := l.command(ctx, l.dir, l.browser, "--version").Output()
	if err != nil {
		version = []byte(l.browser)
	}
	return fmt.Sprintf("Medians of %d runs, the tools taking turns after one untimed run each, which fills their caches on disk. "+
		"The ratio is to the fastest peer; a peer that was slower than it in all of %d runs is not timed further. "+
		"A tool that is kept warm gets a pause of %v before every run. Every run's verdicts are checked. %s/%s, %d cores, %s, %s.",
		l.rounds, heats, pause, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), strings.TrimSpace(string(version)))
}
