// Package process starts programs so that they can be ended with all their children.
package process

import (
	"context"
	"os/exec"
	"time"
)

// Command is exec.CommandContext for a program in a process group of its own, which ends with the context.
// A terminal's Ctrl-C does not reach the group: Footlight decides what ends, and when.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = groupAttributes()
	cmd.Cancel = func() error { return KillGroup(cmd.Process) }
	// A child that escaped the group must not hold Wait on the output pipes.
	cmd.WaitDelay = 250 * time.Millisecond
	return cmd
}

// Setenv adds variables to those that a command has, or would inherit. Its Dir has to be set first.
func Setenv(cmd *exec.Cmd, variables map[string]string) {
	cmd.Env = cmd.Environ()
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
}

// Start starts a Command, whose group then ends even if Footlight is killed. The caller calls wait in
// place of cmd.Wait, and cmd.Cancel in place of KillGroup.
func Start(cmd *exec.Cmd) (wait func() error, err error) {
	dismiss := guard(cmd)
	if err := cmd.Start(); err != nil {
		dismiss()
		return nil, err
	}
	return func() error {
		defer dismiss()
		return cmd.Wait()
	}, nil
}

// Run is Start, and then its wait.
func Run(cmd *exec.Cmd) error {
	wait, err := Start(cmd)
	if err != nil {
		return err
	}
	return wait()
}
