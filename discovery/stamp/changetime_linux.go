package stamp

import (
	"io/fs"
	"syscall"
)

// changeTime is the one time that tools which restore a file's times (cp -p, rsync, tar) cannot set.
func changeTime(info fs.FileInfo) int64 {
	return info.Sys().(*syscall.Stat_t).Ctim.Nano()
}
