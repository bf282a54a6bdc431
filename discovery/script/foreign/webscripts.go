package foreign

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/stamp"
)

var (
	// runnerCall captures the arguments of each call of web-test-runner in a shell command.
	runnerCall = regexp.MustCompile(`(?:^|[\s;&|])(?:wtr|web-test-runner)((?:\s[^;&|]*)?)(?:[;&|]|$)`)
	// plainArgument is a flag that chooses no tests, or else captures a pattern of scripts.
	plainArgument = regexp.MustCompile(`^(?:--(?:files|node-resolve|coverage|watch|manual|open|debug|playwright|puppeteer)|["']?([\w./*!@][\w./*{},@-]*\.(?:[cm]?[jt]sx?|\{[a-z,]+\}))["']?)$`)
)

// scriptedFiles returns the patterns that the package's scripts give to web-test-runner on its command line.
// If any call has more to it than that, there are none.
func scriptedFiles(r *reading) []string {
	path := filepath.Join(r.dir, "package.json")
	var manifest struct{ Scripts map[string]string }
	if stamp.Kind(path) != "file" || json.Unmarshal([]byte(r.text(path)), &manifest) != nil {
		return nil
	}
	var patterns []string
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		for _, call := range runnerCall.FindAllStringSubmatch(manifest.Scripts[name], -1) {
			for argument := range strings.FieldsSeq(call[1]) {
				switch match := plainArgument.FindStringSubmatch(argument); {
				case match == nil:
					return nil
				case match[1] != "":
					patterns = appendNew(patterns, match[1])
				}
			}
		}
	}
	return patterns
}
