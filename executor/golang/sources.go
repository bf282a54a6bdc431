package golang

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"footlight/discovery"
	"footlight/discovery/tree"
	"footlight/discovery/userbuild"
	"footlight/results"
)

// sources finds the files that a binary names. It may have been built with -trimpath, or on another machine.
type sources struct {
	dir, root string
	installed installation
	paths     map[string]string
	lines     map[string][]string
}

func newSources(dir string, installed installation) *sources {
	return &sources{dir: dir, root: moduleRoot(dir), installed: installed, paths: map[string]string{}, lines: map[string][]string{}}
}

// locate returns the file's path here, or "".
func (s *sources) locate(file string) string {
	path, known := s.paths[file]
	if !known {
		path = s.search(filepath.FromSlash(file))
		s.paths[file] = path
	}
	return path
}

func (s *sources) search(file string) string {
	candidates := []string{file}
	if !filepath.IsAbs(file) {
		candidates = []string{filepath.Join(s.installed.GOROOT, "src", file), filepath.Join(s.installed.GOMODCACHE, file)}
	}
	// The longest end of the name that is a path in the module, or failing that in the package.
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, string(filepath.Separator)) {
		candidates = append(candidates, filepath.Join(s.root, rest))
	}
	for _, path := range append(candidates, filepath.Join(s.dir, filepath.Base(file))) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}

// isOwn reports whether a file is the user's, and not Go's or a dependency's.
func (s *sources) isOwn(path string) bool {
	return filepath.Dir(path) == s.dir || !discovery.Within(s.installed.GOROOT, path) && !discovery.Within(s.installed.GOMODCACHE, path) &&
		!discovery.Within(filepath.Join(s.root, "vendor"), path)
}

// shorten names the package's own files in a log line as go test does by default.
func (s *sources) shorten(output string) string {
	if rest, ok := strings.CutPrefix(output, indent+filepath.ToSlash(s.dir)+"/"); ok {
		return indent + rest
	}
	return output
}

func (s *sources) line(path string, number int) string {
	lines, known := s.lines[path]
	if !known {
		content, _ := os.ReadFile(path) // without the source, there is just less to say
		lines = strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n")
		s.lines[path] = lines
	}
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}

// onlyLogs reports whether a source line writes to a test's log without failing it.
func (s *sources) onlyLogs(file string, number int) bool {
	line := s.line(s.locate(file), number)
	calls := func(method string) bool {
		return strings.Contains(line, "."+method+"(") || strings.Contains(line, "."+method+"f(")
	}
	return (calls("Log") || calls("Skip")) && !calls("Fatal") && !strings.Contains(line, "t.Error")
}

// failure places a message on the innermost call in the user's own code. The stack leaves out the frames
// of the runtime and of package testing, and those of the panic itself.
func (s *sources) failure(message string, stack []call) results.Failure {
	failure := results.Failure{Message: message}
	for _, c := range stack {
		if c.function == "panic" {
			failure.Location, failure.Stack = tree.Location{}, nil
		}
		path := s.locate(c.file)
		pkg, _, _ := strings.Cut(c.function, ".")
		if path == "" || !s.isOwn(path) && (pkg == "panic" || pkg == "runtime" || pkg == "testing" || pkg == "reflect") {
			continue
		}
		place := tree.Location{Path: path, Line: c.line}
		failure.Stack = append(failure.Stack, results.Frame{Name: c.function, Location: place})
		if failure.Path == "" && s.isOwn(path) {
			failure.Location = place
		}
	}
	return failure
}

var compileError = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?: (.*)`)

// compileFailures reads what `go` printed in dir for a build that failed.
func compileFailures(stderr, dir string) []results.Failure {
	var failures []results.Failure
	s := newSources(dir, installation{})
	for text := range strings.SplitSeq(stderr, "\n") {
		if strings.HasPrefix(text, "\t") && len(failures) > 0 {
			failures[len(failures)-1].Message += "\n" + text
		} else if match := compileError.FindStringSubmatch(text); match != nil {
			place := tree.Location{Path: match[1]}
			if !filepath.IsAbs(place.Path) {
				place.Path = filepath.Join(dir, place.Path)
			}
			place.Line, _ = strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			place.Column = userbuild.ColumnOf(s.line(place.Path, place.Line), column)
			failures = append(failures, results.Failure{Message: match[4], Location: place, Compile: true})
		}
	}
	if len(failures) == 0 {
		return []results.Failure{{Message: stderr}}
	}
	return failures
}
