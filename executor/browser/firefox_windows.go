package browser

import (
	"context"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// runTied runs Firefox in a job, which Windows ends when its handle closes: at the latest, when Footlight dies.
func runTied(life context.Context, cmd *exec.Cmd, run func(*exec.Cmd) error) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	context.AfterFunc(life, func() { _ = windows.CloseHandle(job) })
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	// The first process is a launcher, which would otherwise exit at once.
	cmd.Args = append(cmd.Args, "--wait-for-browser")
	if err := run(cmd); err != nil {
		return err
	}
	var assigned error
	if err := cmd.Process.WithHandle(func(handle uintptr) { assigned = windows.AssignProcessToJobObject(job, windows.Handle(handle)) }); err != nil {
		return err
	}
	return assigned
}
