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
