//go:build unix

package filebridge

import (
	"io/fs"
	"syscall"

	"github.com/djherbis/times"
)

//nolint:unconvert // the fields' types differ between systems
func (s *status) fill(info fs.FileInfo) {
	system := info.Sys().(*syscall.Stat_t)
	s.Dev, s.Ino, s.Rdev, s.Nlink = uint64(system.Dev), system.Ino, uint64(system.Rdev), uint64(system.Nlink)
	s.Mode, s.UID, s.GID = uint32(system.Mode), system.Uid, system.Gid
	s.Blksize, s.Blocks = int64(system.Blksize), system.Blocks
	stamps := times.Get(info)
	s.Atime, s.Ctime = stamps.AccessTime().UnixMilli(), stamps.ChangeTime().UnixMilli()
}
