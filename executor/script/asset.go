package script

import (
	"fmt"
	"hash/crc64"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/sourcemap"
	"footlight/executor/host"
)

// asset is something that a page loads, and what it takes to trace its lines back.
type asset struct {
	content   []byte
	mediaType string
	// version changes with the content.
	version string
	// path is the file that it is, unchanged. It is empty for what was generated.
	path string
	// inputs are the files that it was made from when a page asked for it.
	inputs []string
	// sourceMap returns nil if there is none.
	sourceMap func() *sourcemap.Map
}

func newAsset(name string, content []byte) *asset {
	return &asset{
		content: content, mediaType: host.MediaType(name), sourceMap: func() *sourcemap.Map { return nil },
		version: fmt.Sprintf("%x", crc64.Checksum(content, crc64.MakeTable(crc64.ECMA))),
	}
}

func readAsset(path string) (*asset, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	a := newAsset(path, content)
	a.path = path
	a.sourceMap = sync.OnceValue(func() *sourcemap.Map {
		found, _ := sourcemap.ForFile(path, content, os.ReadFile) // with a broken map, the file's own lines serve
		return found
	})
	return a, nil
}

// assetsOf returns a build's outputs by their URL paths under base, and their total size.
func (s *site) assetsOf(result api.BuildResult, base string) (assets map[string]*asset, size int) {
	dir := filepath.Join(s.actualDir, outputDir)
	files := map[string][]byte{}
	for _, file := range result.OutputFiles {
		files[filepath.Base(file.Path)] = file.Contents
		size += len(file.Contents)
	}
	assets = map[string]*asset{}
	for name, content := range files {
		if strings.HasSuffix(name, ".map") {
			continue
		}
		a := newAsset(name, content)
		if encoded := files[name+".map"]; encoded != nil {
			a.sourceMap = sync.OnceValue(func() *sourcemap.Map {
				found, _ := sourcemap.Parse(encoded, dir) // it is esbuild's own
				return found
			})
		}
		assets[base+name] = a
	}
	return assets, size
}
