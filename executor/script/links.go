package script

import (
	"io/fs"
	"os"
	"path/filepath"
)

// linksAmong returns those of a page's files that are symbolic links, by their targets, which is how esbuild names them.
// A target that the page also loads by its own name keeps it.
func (s *site) linksAmong(files []string) map[string]string {
	links := map[string]string{}
	for _, file := range files {
		if info, err := os.Lstat(file); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if target, err := filepath.EvalSymlinks(file); err == nil {
				links[s.respell(target)] = file
			}
		}
	}
	for _, file := range files {
		delete(links, file)
	}
	return links
}
