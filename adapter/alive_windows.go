package adapter

import "syscall"

func alive(pid int) bool {
	process, err := syscall.OpenProcess(syscall.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer syscall.CloseHandle(process)
	state, _ := syscall.WaitForSingleObject(process, 0)
	return state == syscall.WAIT_TIMEOUT
}
