package vitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"

	"footlight/discovery/cached"
	"footlight/discovery/stamp"
	"footlight/results/userfile"
)

// kept is the file in the user's cache that holds one installation's runtime: a line of JSON, and then the script.
// Without it a run is only slower, so its errors are not reported.
type kept struct {
	path, recipe string
}

type keptHeader struct {
	Recipe string
	// Inputs has the sum of each file's content.
	Inputs map[string]string
}

// keptAt names the file of a package. Another Footlight may bundle it in another way, so its binary is in the recipe.
func keptAt(packageDir, entry string) kept {
	path, err := cached.Path("vitest", packageDir)
	if err != nil {
		return kept{}
	}
	binary, _ := os.Executable()
	info, err := os.Stat(binary)
	if err != nil {
		return kept{}
	}
	return kept{path: path, recipe: fmt.Sprint(info.Size(), info.ModTime().UnixNano(), entry)}
}

// read returns the script if all that it was made from is as it was, and stamps that.
func (k kept) read(inputs *stamp.Set) ([]byte, bool) {
	content, _ := os.ReadFile(k.path)
	line, script, _ := bytes.Cut(content, []byte("\n"))
	var header keptHeader
	if json.Unmarshal(line, &header) != nil || header.Recipe != k.recipe {
		return nil, false
	}
	for path, sum := range header.Inputs {
		if inputs.Add(path); sumOf(path) != sum {
			return nil, false
		}
	}
	return script, true
}

func (k kept) write(inputs *stamp.Set, script []byte) {
	header := keptHeader{Recipe: k.recipe, Inputs: map[string]string{}}
	for _, path := range inputs.Paths() {
		header.Inputs[path] = sumOf(path)
	}
	line, _ := json.Marshal(header) // it has only strings
	if k.path != "" && inputs.Fresh() {
		_ = userfile.Locked(k.path, func(path string) error {
			return userfile.Replace(path, bytes.Join([][]byte{line, script}, []byte("\n")))
		})
	}
}

// sumOf is "" for a file that is missing.
func sumOf(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(len(content), crc32.ChecksumIEEE(content))
}
