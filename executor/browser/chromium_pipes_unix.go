//go:build unix

package browser

import (
	"os"
	"os/exec"
)

// passPipes hands Chromium its ends of the pipes, which it expects as descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, commands, events *os.File) {
	cmd.ExtraFiles = []*os.File{commands, events}
}
