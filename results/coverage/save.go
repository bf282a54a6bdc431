package coverage

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"footlight/discovery/tree"
)

const (
	lcovName    = "lcov.info"
	profileName = "cover.out"
)

// Block is an entry of Go's profile: statements that run together.
type Block struct {
	// File is the package's import path, a slash and the file's name.
	File       string
	Start, End Position
	Statements int
}

// CountBlock adds to how often a block of Go's profile ran.
func (r *Report) CountBlock(block Block, hits int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.blocks[block] += hits
}

// Prepare makes the folder and removes the reports that an earlier run left in it, so that none can pass for new.
func Prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("creating the coverage folder: %w", err)
	}
	for _, name := range []string{lcovName, profileName} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("removing the last coverage report: %w", err)
		}
	}
	return nil
}

// Save writes lcov.info to a folder, with paths from the workspace's folders, and cover.out if Go was measured.
func (r *Report) Save(dir string) error {
	for name, content := range map[string][]byte{lcovName: r.lcov(), profileName: r.profile()} {
		if name == profileName && content == nil {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return fmt.Errorf("writing the coverage report: %w", err)
		}
	}
	return nil
}

func (r *Report) lcov() []byte {
	var out bytes.Buffer
	for _, file := range r.Files() {
		fmt.Fprintf(&out, "SF:%s\n", tree.Relative(r.folders, file.Path))
		for _, line := range file.Lines {
			fmt.Fprintf(&out, "DA:%d,%d\n", line.Number, line.Hits)
		}
		total := Sum(file)
		fmt.Fprintf(&out, "LF:%d\nLH:%d\nend_of_record\n", total.Lines, total.Covered)
	}
	return out.Bytes()
}

func (r *Report) profile() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.blocks) == 0 {
		return nil
	}
	out := []byte("mode: count\n")
	inOrder := func(a, b Block) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Start.Compare(b.Start), a.End.Compare(b.End))
	}
	for _, b := range slices.SortedFunc(maps.Keys(r.blocks), inOrder) {
		out = fmt.Appendf(out, "%s:%d.%d,%d.%d %d %d\n", b.File, b.Start.Line, b.Start.Column, b.End.Line, b.End.Column, b.Statements, r.blocks[b])
	}
	return out
}
