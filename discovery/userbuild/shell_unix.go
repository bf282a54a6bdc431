//go:build unix

package userbuild

import (
	"context"
	"os/exec"

	"footlight/discovery/process"
)

func shell(ctx context.Context, line string) *exec.Cmd {
	return process.Command(ctx, "/bin/sh", "-c", line)
}
