package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipes hands Chromium its ends of the pipes, whose handles it expects in a flag.
func passPipes(cmd *exec.Cmd, commands, events *os.File) {
	cmd.SysProcAttr.AdditionalInheritedHandles = []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(events.Fd())}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), events.Fd()))
}
