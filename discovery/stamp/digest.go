package stamp

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Digest sums what is at a path, for comparing it with what another process has found there.
func Digest(path string) []byte {
	h := sha256.New()
	writeContent(h, path)
	return h.Sum(nil)
}

func writeContent(w io.Writer, path string) {
	what := Kind(path)
	fmt.Fprintln(w, what)
	switch what {
	case "file":
		data, _ := os.ReadFile(path)
		_, _ = w.Write(data)
	case "folder":
		entries, _ := os.ReadDir(path)
		for _, e := range entries {
			// pnpm changes a package's version by changing a link.
			var target string
			if e.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
				target, _ = os.Readlink(filepath.Join(path, e.Name()))
			}
			fmt.Fprintf(w, "%q %q\n", e.Name(), target)
		}
	}
}

// Kind says what is at a path: a file, a folder, something special, or none.
func Kind(path string) string {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "none"
	case info.IsDir():
		return "folder"
	case info.Mode().IsRegular():
		return "file"
	}
	return "special"
}
