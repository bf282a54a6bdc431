package scripttest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// environmentKey finds the variables that a script started with, which testscript does not list.
type environmentKey struct{}

func exits(ts *testscript.TestScript, args []string) {
	checkStatus(ts, args[0], ts.Exec(args[1], args[2:]...))
}

func checkStatus(ts *testscript.TestScript, want string, err error) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != want {
		ts.Fatalf("exit status %d (%v), want %s", status, err, want)
	}
}

func stopAt(ts *testscript.TestScript, args []string) {
	text, how, status := args[0], args[1], args[2]
	signal, isSignal := map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM}[how]
	if !isSignal && how != "close" {
		ts.Fatalf("unknown way to stop: %s", how)
	}
	cmd, pipe := start(ts, ts.Stderr(), args[3], args[4:]...)
	var err error
	stdout := bufio.NewReader(pipe)
	for line := ""; !strings.Contains(line, text); {
		line, err = stdout.ReadString('\n')
		fmt.Fprint(ts.Stdout(), line)
		if err != nil {
			ts.Fatalf("the program ended (%v) without printing %q", cmd.Wait(), text)
		}
	}
	if isSignal {
		ts.Check(cmd.Process.Signal(signal))
		_, err = io.Copy(ts.Stdout(), stdout)
	} else {
		err = pipe.Close()
	}
	ts.Check(err)
	checkStatus(ts, status, cmd.Wait())
}

func start(ts *testscript.TestScript, stderr io.Writer, program string, args ...string) (*exec.Cmd, io.ReadCloser) {
	cmd := prepare(ts, program, args...)
	cmd.Stderr = stderr
	pipe, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	return cmd, pipe
}

// prepare returns a command with the script's folder and environment.
func prepare(ts *testscript.TestScript, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = ts.MkAbs(".")
	for _, variable := range append([]string{"DISPLAY"}, ts.Value(environmentKey{}).([]string)...) {
		name, _, _ := strings.Cut(variable, "=")
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	return cmd
}
