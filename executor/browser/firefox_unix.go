//go:build unix

package browser

import (
	"context"
	"os/exec"
)

// runTied has nothing to add here, where a process group ends with Footlight.
func runTied(_ context.Context, cmd *exec.Cmd, run func(*exec.Cmd) error) error {
	return run(cmd)
}
