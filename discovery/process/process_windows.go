package process

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillGroup ends a process that Command started, and all its descendants.
func KillGroup(leader *os.Process) error {
	if exec.CommandContext(context.Background(), "taskkill", "/F", "/T", "/PID", strconv.Itoa(leader.Pid)).Run() != nil {
		return leader.Kill()
	}
	return nil
}

// guard does nothing here: of a killed Footlight's children only the browser ends, because its pipe closes.
func guard(*exec.Cmd) (dismiss func()) {
	return func() {}
}
