package browserapi

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"footlight/executor"
	"footlight/executor/host"
)

// location is a path in parts. Each is taken from the one before, and the first from the project's root.
type location []string

// allowed returns the path, if the page may have that access to it: reading what it could fetch, and
// changing what is in its project.
func (l location) allowed(attempt *executor.Attempt, want host.Access) (string, error) {
	settings := attempt.Job.Project
	path := settings.Dir
	if settings.Page.Vite != nil {
		path = settings.Page.Vite.Root
	}
	roots := []host.Root{{Path: settings.Dir, Access: host.Write}, {Path: path, Access: host.Write}}
	for _, mount := range settings.Page.Mounts {
		roots = append(roots, host.Root{Path: mount.Path, Access: host.Read})
	}
	for _, part := range l {
		if part = filepath.FromSlash(part); filepath.IsAbs(part) {
			path = filepath.Clean(part)
		} else {
			path = filepath.Join(path, part)
		}
	}
	confined := host.NewRoots(roots...)
	// Reading and writing follow a link, and removing does not.
	if err := cmp.Or(confined.Check(path, want, true), confined.Check(path, want, false)); err != nil {
		return "", err
	}
	if want == host.Write {
		attempt.Writing(path)
	} else {
		attempt.Reading(path)
	}
	return path, nil
}

type fileRequest struct {
	Verb     string
	Location location
	Content  []byte
}

type fileReply struct {
	Path    string `json:"path"`
	Content []byte `json:"content"`
	Missing bool   `json:"missing"`
}

func (f fileRequest) do(call executor.Call) (reply fileReply, err error) {
	want := host.Write
	if f.Verb == "read" {
		want = host.Read
	}
	path, err := f.Location.allowed(call.Attempt, want)
	if err != nil {
		return reply, err
	}
	reply.Path = filepath.ToSlash(path)
	switch f.Verb {
	case "read":
		reply.Content, err = os.ReadFile(path)
	case "write":
		return reply, write(path, os.O_TRUNC, f.Content)
	case "append":
		return reply, write(path, os.O_APPEND, f.Content)
	case "remove":
		err = os.Remove(path)
	default:
		err = fmt.Errorf("the page asked for the unknown file operation %q", f.Verb)
	}
	if reply.Missing = errors.Is(err, fs.ErrNotExist); reply.Missing {
		return reply, nil
	}
	return reply, err
}

func write(path string, flag int, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
