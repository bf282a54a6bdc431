package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/sys/unix"

	"footlight/adapter/lspclient"
	"footlight/executor/browser"
)

// site is a project with a temporary folder of its own. Its program "stall" says so, and then waits in a child.
type site struct {
	*testing.T
	dir, temp string
	env       []string
}

func newSite(t *testing.T, files string, env ...string) *site {
	t.Parallel()
	if _, err := browser.Find("", false); err != nil && os.Getenv("CI") != "true" {
		t.Skip("no browser")
	}
	s := &site{T: t, dir: t.TempDir(), temp: t.TempDir()}
	for _, variable := range append(env, "TMPDIR="+s.temp) {
		s.env = append(s.env, strings.ReplaceAll(variable, "$DIR", s.dir))
	}
	files += "\n-- stall --\n#!/bin/sh\nsleep 600 &\necho stalled >$DIR/said\nwait\n-- package.json --\n" + `{"devDependencies": {"mocha": "*"}}`
	// A process that is forked meanwhile would hold a file open, and it could not be executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(files, "$DIR", s.dir))).Files {
		s.must(os.WriteFile(filepath.Join(s.dir, file.Name), file.Data, 0o700))
	}
	mocha, err := filepath.Abs("../../node_modules/mocha")
	s.must(err)
	s.must(os.Mkdir(filepath.Join(s.dir, "node_modules"), 0o700))
	s.must(os.Symlink(mocha, filepath.Join(s.dir, "node_modules/mocha")))
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// command is Footlight in a session of its own, by which its descendants are known even after it has gone.
func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "footlight", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), s.env...), s.Output()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// stalledRun starts a run, and returns once it or one of its programs has said "stalled".
func (s *site) stalledRun() *exec.Cmd {
	path := filepath.Join(s.dir, "said")
	s.must(syscall.Mkfifo(path, 0o600))
	said, err := os.OpenFile(path, os.O_RDWR, 0)
	s.must(err)
	s.Cleanup(func() { said.Close() })
	stdout, err := os.OpenFile(path, os.O_WRONLY, 0)
	s.must(err)
	defer stdout.Close()
	cmd := s.command("run", "--json", "--timeout", "1h")
	cmd.Stdout = stdout
	s.must(cmd.Start())
	s.must(said.SetReadDeadline(time.Now().Add(time.Minute)))
	for lines := bufio.NewScanner(said); !strings.Contains(lines.Text(), "stalled"); {
		if !lines.Scan() {
			s.Fatal("it never stalled:", lines.Err())
		}
	}
	return cmd
}

func sessionOf(cmd *exec.Cmd) []int {
	var members []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if session, _ := unix.Getsid(pid); session == cmd.Process.Pid {
				members = append(members, pid)
			}
		}
	}
	return members
}

func commandLine(pid int) []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Fields(strings.ReplaceAll(string(line), "\x00", " "))
}

// awaitNoProcess waits for the end of each process that the command started.
func (s *site) awaitNoProcess(cmd *exec.Cmd) {
	for _, pid := range sessionOf(cmd) {
		handle, err := unix.PidfdOpen(pid, 0)
		if errors.Is(err, unix.ESRCH) {
			continue
		}
		s.must(err)
		const patience = 10_000 // ms
		ended := -1
		for ended < 0 { // a signal interrupts it
			ended, _ = unix.Poll([]unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}, patience)
		}
		if ended == 0 {
			s.Errorf("still running: %v", commandLine(pid))
			s.must(unix.PidfdSendSignal(handle, unix.SIGKILL, nil, 0))
		}
		s.must(unix.Close(handle))
	}
}

func (s *site) expectTemporaryFolders(some bool) {
	s.Helper()
	if left, _ := filepath.Glob(filepath.Join(s.temp, "*")); (len(left) > 0) != some {
		s.Errorf("temporary files: %v", left)
	}
}

const (
	passingTest = "-- a.test.js --\nit('passes', () => document.body);\n"
	loopingTest = "-- a.test.js --\nit('loops', () => { console.log('stalled'); for (;;); });\n"
)

// inEachPhase calls the test with a run that is stuck in each of its phases.
func inEachPhase(t *testing.T, test func(*site, *exec.Cmd)) {
	for name, setUp := range map[string][]string{
		"launch":    {passingTest, "FOOTLIGHT_BROWSER=$DIR/stall"},
		"config":    {passingTest + "-- karma.conf.js --\nrequire('child_process').execFileSync('$DIR/stall');"},
		"own build": {passingTest + "-- footlight.json --\n" + `{"build": "./stall; true", "outputs": ["a.test.js"]}`},
		"Go build": {
			"-- go.mod --\nmodule a\n-- a_test.go --\n//go:build js\n\npackage a\nimport \"testing\"\nfunc TestA(t *testing.T) {}",
			"GOFLAGS=-toolexec=$DIR/stall",
		},
		"tester": {
			"-- footlight.json --\n" + `{"testers": [{"command": ["./stall"]}], "frameworkOptions": {"timeout": 0}}` +
				"\n-- a.test.js --\n" + `import { tester } from "footlight"; it("waits", () => tester("Plug"))`,
		},
		"load": {passingTest + "console.log('stalled'); for (;;);"},
		"test": {loopingTest},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, setUp[0], setUp[1:]...)
			test(s, s.stalledRun())
		})
	}
}

func TestCtrlCEndsEachPhaseAndLeavesNothing(t *testing.T) {
	inEachPhase(t, func(s *site, run *exec.Cmd) {
		sent := time.Now()
		s.must(run.Process.Signal(os.Interrupt))
		if err := run.Wait(); run.ProcessState.ExitCode() != int(testsFailed) {
			s.Errorf("it ended with %v", err)
		}
		s.Log("ended after", time.Since(sent))
		s.awaitNoProcess(run)
		s.expectTemporaryFolders(false)
	})
}

func TestAKillLeavesNoProcessAndTheNextStartClearsUp(t *testing.T) {
	inEachPhase(t, func(s *site, run *exec.Cmd) {
		s.must(run.Process.Kill())
		_ = run.Wait()
		s.awaitNoProcess(run)
		if !strings.HasSuffix(s.Name(), "own_build") { // which may stall before any is made
			s.expectTemporaryFolders(true)
		}
		s.must(s.command("lsp").Run())
		s.expectTemporaryFolders(false)
	})
}

func TestANormalEndLeavesNothing(t *testing.T) {
	s := newSite(t, passingTest)
	run := s.command("run")
	s.must(run.Run())
	s.awaitNoProcess(run)
	s.expectTemporaryFolders(false)
}

func TestARunBesideTheServerDisturbsNeither(t *testing.T) {
	s := newSite(t, passingTest)
	server := s.command("lsp")
	input, err := server.StdinPipe()
	s.must(err)
	output, err := server.StdoutPipe()
	s.must(err)
	s.must(server.Start())
	editor := lspclient.Connect(s.Context(), struct {
		io.Reader
		io.WriteCloser
	}{output, input})
	s.must(editor.Initialize(s.Context(), lspclient.Explorer(s.dir)))
	for _, name := range []string{"before", "after"} {
		if counts, err := editor.Run(s.Context(), lspclient.Object{"run": name, "include": []string{}}); err != nil || counts["passed"] != 1 {
			t.Errorf("%s: %v, %v", name, counts, err)
		}
		s.must(s.command("run").Run())
		s.expectTemporaryFolders(true)
	}
	s.must(editor.Quit(s.Context()))
	s.must(server.Wait())
	s.awaitNoProcess(server)
	s.expectTemporaryFolders(false)
}

// listening returns the local addresses, as the kernel writes them, of a process's listening TCP sockets.
func listening(pid int) []string {
	var open, addresses []string
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		open = append(open, target)
	}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		rows, _ := os.ReadFile(table)
		for row := range strings.Lines(string(rows)) {
			const address, state, inode, listen = 1, 3, 9, "0A"
			if fields := strings.Fields(row); fields[state] == listen && slices.Contains(open, "socket:["+fields[inode]+"]") {
				addresses = append(addresses, fields[address])
			}
		}
	}
	return addresses
}

func TestARunIsClosedToOtherProcesses(t *testing.T) {
	s := newSite(t, loopingTest+"-- footlight.json --\n"+`{"browserFlags": ["--remote-debugging-port=0", "--no-sandbox"]}`)
	run := s.stalledRun()
	defer func() {
		s.must(run.Process.Signal(os.Interrupt))
		_ = run.Wait()
	}()

	browsers := 0
	for _, pid := range sessionOf(run) {
		line := commandLine(pid)
		if ports := listening(pid); pid != run.Process.Pid && ports != nil {
			t.Errorf("%v listens on %v", line, ports)
		}
		if slices.Contains(line, "--remote-debugging-pipe") {
			if browsers++; slices.Contains(line, "--no-sandbox") != (os.Geteuid() == 0) {
				t.Errorf("user %d runs %v", os.Geteuid(), line)
			}
		}
	}
	var port int
	own := listening(run.Process.Pid)
	if _, err := fmt.Sscanf(strings.Join(own, ""), "0100007F:%X", &port); err != nil || len(own) != 1 || browsers == 0 {
		t.Fatalf("Footlight listens on %v, and has %d browsers", own, browsers)
	}
	for _, name := range []string{"127.0.0.1", "localhost", "footlight.localhost", "guess.footlight.localhost"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d/a.test.js", port), nil)
		s.must(err)
		request.Host = fmt.Sprintf("%s:%d", name, port)
		response, err := http.DefaultClient.Do(request)
		s.must(err)
		if response.Body.Close(); response.StatusCode != http.StatusForbidden {
			t.Errorf("as %s: %s", name, response.Status)
		}
	}
}

func TestOfflineReachesOnlyLoopbackNames(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	// The config leads the name to this server, so that only --offline can keep the page from it.
	s := newSite(t, `
-- footlight.json --
{"browserFlags": ["--no-proxy-server", "--host-resolver-rules=MAP shop.test 127.0.0.1"]}
-- a.test.js --
import { ui } from "footlight";
for (const name of ["127.0.0.1", "localhost", "shop.localhost", "shop.test"]) {
  const url = "`+server.URL+`".replace("127.0.0.1", name);
  it(name, () => fetch(url, { mode: "no-cors" })).timeout(0);
  it("opens " + name, () => ui.open(url));
}`)
	s.must(s.command("run").Run())
	output, _ := s.command("run", "--offline").Output()
	if !bytes.Contains(output, []byte("6 passed, 2 failed")) || !bytes.Contains(output, []byte("since this run is offline")) ||
		len(regexp.MustCompile(`(?m)^FAILED .* shop\.test`).FindAll(output, -1)) != 2 {
		t.Errorf("offline:\n%s", output)
	}
}
