package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"footlight/discovery/process"
)

// resident is a tool that stays running between requests, which it takes on stdio.
type resident struct {
	io.Reader
	io.WriteCloser
	cmd *exec.Cmd
}

func startResident(cmd *exec.Cmd) (*resident, error) {
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &resident{output, input, cmd}, cmd.Start()
}

// end closes the tool's input, waits for it to leave, and ends whatever it left behind.
func (r *resident) end() {
	stuck := time.AfterFunc(10*time.Second, func() { _ = process.KillGroup(r.cmd.Process) })
	defer stuck.Stop()
	_ = r.Close() // It may have ended already, which Wait reports.
	if err := r.cmd.Wait(); err != nil {
		fmt.Fprintf(os.Stderr, "bench: %s: %v\n", r.cmd, err)
	}
	_ = process.KillGroup(r.cmd.Process) // Most leave nothing to end.
}
