package filebridge

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"footlight/executor/host"
)

// The page's open flags. They have Linux's values on every system.
const (
	flagWriteOnly = 0o1
	flagReadWrite = 0o2
	flagCreate    = 0o100
	flagExclusive = 0o200
	flagTruncate  = 0o1000
	flagAppend    = 0o2000
	flagDirectory = 0o200000
)

func (b *Bridge) perform(call *request) (any, error) {
	if call.readsStdin() {
		return read(b.stdin, call.number(1))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed:
		return nil, syscall.EBADF
	case len(call.Paths) == 0:
		return b.onFile(call)
	case call.Call == "open":
		return b.open(call)
	case len(call.Paths) == 2:
		return nil, b.link(call)
	}
	if value, err := b.inspect(call); !errors.Is(err, errors.ErrUnsupported) {
		return value, err
	}
	return nil, b.change(call)
}

// opened answers the fstat and readdir that Go sends after every open, and so saves their trips.
type opened struct {
	FD      int      `json:"fd"`
	Stat    status   `json:"stat"`
	Entries []string `json:"entries"`
}

func (b *Bridge) open(call *request) (any, error) {
	asked, flags := call.number(0), 0
	for theirs, ours := range map[int64]int{
		flagWriteOnly: os.O_WRONLY, flagReadWrite: os.O_RDWR, flagCreate: os.O_CREATE,
		flagExclusive: os.O_EXCL, flagTruncate: os.O_TRUNC, flagAppend: os.O_APPEND,
	} {
		if asked&theirs != 0 {
			flags |= ours
		}
	}
	access := host.Read
	if flags != os.O_RDONLY {
		access = host.Write
	}
	name, err := b.path(call, 0, access, true)
	// Go opens a folder to be able to change back to it. For one that only leads to a root, it gets nothing to read.
	if err != nil && asked == 0 && b.roots.LeadsIn(name) {
		name, err = os.DevNull, nil
	}
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(name, flags, fileMode(call.number(1)))
	if err != nil {
		return nil, err
	}
	result, err := describe(file, asked&flagDirectory != 0)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	b.lastFD++
	b.files[b.lastFD], result.FD = file, b.lastFD
	return result, nil
}

func describe(file *os.File, wantDir bool) (opened, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return opened{}, err
	case info.IsDir():
		entries, err := list(file.Name())
		return opened{Stat: statusOf(info), Entries: entries}, err
	case wantDir:
		return opened{}, syscall.ENOTDIR
	}
	return opened{Stat: statusOf(info)}, nil
}

func list(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// onFile performs the calls that take a descriptor.
func (b *Bridge) onFile(call *request) (any, error) {
	fd := int(call.number(0))
	file := b.files[fd]
	if file == nil {
		return nil, syscall.EBADF
	}
	switch call.Call {
	case "close":
		delete(b.files, fd)
		return nil, file.Close()
	case "fstat":
		return stat(file.Stat())
	case "read":
		if position := call.number(2); position >= 0 {
			return read(io.NewSectionReader(file, position, maxTransfer), call.number(1))
		}
		return read(file, call.number(1))
	case "write":
		return write(file, call.data, call.number(1))
	case "fsync":
		return nil, file.Sync()
	case "ftruncate":
		return nil, file.Truncate(call.number(1))
	}
	// The system allows the rest on a file that is open only for reading.
	if err := b.roots.Check(file.Name(), host.Write, true); err != nil {
		return nil, err
	}
	switch call.Call {
	case "fchmod":
		return nil, file.Chmod(fileMode(call.number(1)))
	case "fchown":
		return nil, file.Chown(owner(call.number(1)), owner(call.number(2)))
	}
	return nil, syscall.ENOSYS
}

func read(from io.Reader, length int64) (any, error) {
	data := make([]byte, max(0, min(length, maxTransfer)))
	n, err := from.Read(data)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

func write(file *os.File, data []byte, position int64) (int, error) {
	if position < 0 {
		return file.Write(data)
	}
	// WriteAt refuses a file that is open for appending, where the system appends.
	if _, err := file.WriteAt(nil, 0); err != nil {
		return file.Write(data)
	}
	return file.WriteAt(data, position)
}

// inspect performs the calls that change no file. Any other is ErrUnsupported.
func (b *Bridge) inspect(call *request) (any, error) {
	access, follow := host.Look, true
	var perform func(name string) (any, error)
	switch call.Call {
	case "stat":
		perform = func(name string) (any, error) { return stat(os.Stat(name)) }
	case "lstat":
		follow, perform = false, func(name string) (any, error) { return stat(os.Lstat(name)) }
	case "readlink":
		follow, perform = false, func(name string) (any, error) { return os.Readlink(name) }
	case "readdir":
		access, perform = host.Read, func(name string) (any, error) { return list(name) }
	case "chdir":
		perform = b.chdir
	default:
		return nil, errors.ErrUnsupported
	}
	name, err := b.path(call, 0, access, follow)
	if err != nil {
		return nil, err
	}
	return perform(name)
}

func (b *Bridge) chdir(name string) (any, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, syscall.ENOTDIR
	}
	dir, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	b.dir = dir
	return filepath.ToSlash(dir), nil
}

// change performs the calls that change the file at one path.
func (b *Bridge) change(call *request) error {
	follow := call.Call == "chmod" || call.Call == "chown" || call.Call == "truncate" || call.Call == "utimes"
	name, err := b.path(call, 0, host.Write, follow)
	if err != nil {
		return err
	}
	switch call.Call {
	case "mkdir":
		return os.Mkdir(name, fileMode(call.number(0)))
	case "rmdir":
		return syscall.Rmdir(name)
	case "unlink":
		return syscall.Unlink(name)
	case "chmod":
		return os.Chmod(name, fileMode(call.number(0)))
	case "chown":
		return os.Chown(name, owner(call.number(0)), owner(call.number(1)))
	case "lchown":
		return os.Lchown(name, owner(call.number(0)), owner(call.number(1)))
	case "truncate":
		return os.Truncate(name, call.number(0))
	case "utimes":
		return os.Chtimes(name, time.Unix(call.number(0), 0), time.Unix(call.number(1), 0))
	}
	return syscall.ENOSYS
}

// link performs the calls that give a file a new name.
func (b *Bridge) link(call *request) error {
	to, err := b.path(call, 1, host.Write, false)
	if err != nil {
		return err
	}
	// A link may point anywhere: it is checked when it is followed.
	if call.Call == "symlink" {
		return os.Symlink(filepath.FromSlash(call.Paths[0]), to)
	}
	// Some systems make a hard link to a symbolic link's target.
	from, err := b.path(call, 0, host.Write, call.Call == "link")
	if err != nil {
		return err
	}
	switch call.Call {
	case "link":
		return os.Link(from, to)
	case "rename":
		return os.Rename(from, to)
	}
	return syscall.ENOSYS
}

func fileMode(bits int64) fs.FileMode {
	mode := fs.FileMode(bits & 0o777)
	for bit, flag := range map[int64]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky} {
		if bits&bit != 0 {
			mode |= flag
		}
	}
	return mode
}

// owner undoes Go's conversion of ids to uint32, in which -1 means "leave it".
func owner(id int64) int {
	return int(int32(id)) //nolint:gosec // the wrap is the point
}
