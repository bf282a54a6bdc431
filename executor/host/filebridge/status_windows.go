package filebridge

import (
	"io/fs"
	"syscall"
)

func (s *status) fill(info fs.FileInfo) {
	kind := uint32(syscall.S_IFREG)
	switch {
	case info.IsDir():
		kind = syscall.S_IFDIR
	case info.Mode()&fs.ModeSymlink != 0:
		kind = syscall.S_IFLNK
	}
	s.Mode, s.Nlink = kind|uint32(info.Mode().Perm()), 1
	// A FileInfo has no file index here. The time of creation tells files apart for os.SameFile instead.
	if system, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		s.Dev, s.Ino = uint64(system.CreationTime.HighDateTime), uint64(system.CreationTime.LowDateTime)
	}
}
