//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// KillGroup ends a process that Command started, and all its descendants.
func KillGroup(leader *os.Process) error {
	err := syscall.Kill(-leader.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

// guard has a shell lead the command's group. It kills the group when its input ends: that is, when
// Footlight has died. Linux's signal on a parent's death reaches only the command, and other systems have none.
// Where there is no shell, the group goes unguarded.
func guard(cmd *exec.Cmd) (dismiss func()) {
	shell := exec.CommandContext(context.Background(), "/bin/sh", "-c", "trap '' HUP; read -r line; kill -s KILL 0")
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// Its Cmd holds the pipe open until its Wait.
	if _, err := shell.StdinPipe(); err != nil || shell.Start() != nil {
		return func() {}
	}
	cmd.SysProcAttr.Pgid = shell.Process.Pid
	cmd.Cancel = func() error { return KillGroup(shell.Process) }
	return func() {
		// Each of these fails if it has been killed with its group.
		_ = shell.Process.Kill()
		_ = shell.Wait()
	}
}
