package userbuild

import (
	"context"
	"os/exec"

	"footlight/discovery/process"
)

func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := process.Command(ctx, "cmd.exe")
	// cmd.exe does not read arguments in the way that Go quotes them.
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /s /c "` + line + `"`
	return cmd
}
