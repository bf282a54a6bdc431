//go:build unix

package process

import (
	"errors"
	"os"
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
