package filebridge

import (
	"errors"
	"io/fs"
	"syscall"
)

// status is the part of Node's fs.Stats that programs read.
type status struct {
	Dev     uint64 `json:"dev"`
	Ino     uint64 `json:"ino"`
	Mode    uint32 `json:"mode"`
	Nlink   uint64 `json:"nlink"`
	UID     uint32 `json:"uid"`
	GID     uint32 `json:"gid"`
	Rdev    uint64 `json:"rdev"`
	Size    int64  `json:"size"`
	Blksize int64  `json:"blksize"`
	Blocks  int64  `json:"blocks"`
	Atime   int64  `json:"atimeMs"`
	Mtime   int64  `json:"mtimeMs"`
	Ctime   int64  `json:"ctimeMs"`
}

func stat(info fs.FileInfo, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return statusOf(info), nil
}

func statusOf(info fs.FileInfo) status {
	modified := info.ModTime().UnixMilli()
	s := status{Size: info.Size(), Atime: modified, Mtime: modified, Ctime: modified}
	s.fill(info)
	return s
}

// errorCode names an error as Node does. Go panics on a code that it does not know, so any other is EIO.
func errorCode(err error) string {
	for _, known := range []struct {
		err  error
		code string
	}{
		{syscall.EACCES, "EACCES"}, {syscall.EPERM, "EPERM"}, {syscall.EBADF, "EBADF"}, {syscall.EBUSY, "EBUSY"},
		{syscall.ENOTEMPTY, "ENOTEMPTY"}, {syscall.EINVAL, "EINVAL"}, {syscall.EISDIR, "EISDIR"}, {syscall.ELOOP, "ELOOP"},
		{syscall.EMFILE, "EMFILE"}, {syscall.EMLINK, "EMLINK"}, {syscall.ENAMETOOLONG, "ENAMETOOLONG"},
		{syscall.ENOSPC, "ENOSPC"}, {syscall.ENOSYS, "ENOSYS"}, {syscall.EROFS, "EROFS"}, {syscall.ESPIPE, "ESPIPE"},
		{syscall.EXDEV, "EXDEV"}, {syscall.EFBIG, "EFBIG"}, {syscall.EPIPE, "EPIPE"},
		// These also match Windows' own errors.
		{fs.ErrNotExist, "ENOENT"}, {fs.ErrExist, "EEXIST"}, {fs.ErrPermission, "EACCES"}, {fs.ErrInvalid, "EINVAL"},
		{syscall.ENOTDIR, "ENOTDIR"},
	} {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	return "EIO"
}
