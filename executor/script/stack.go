package script

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"footlight/discovery/tree"
	"footlight/executor/host"
	"footlight/results"
)

// pageError is an error as a bridge reports it.
type pageError struct {
	Message, Stack   string
	Expected, Actual *string
}

// failure places an error on the innermost call in the user's own code.
func (p *program) failure(e pageError, origin string) results.Failure {
	// The origin is of no use to a reader, and is the page's secret.
	failure := results.Failure{Message: strings.ReplaceAll(e.Message, origin, ""), Stack: p.frames(e.Stack, origin)}
	if e.Expected != nil && e.Actual != nil {
		failure.Diff = &results.Diff{Expected: *e.Expected, Actual: *e.Actual}
	}
	if own := slices.IndexFunc(failure.Stack, isOwn); own >= 0 {
		failure.Location = failure.Stack[own].Location
	}
	// An assertion library's own calls say nothing about the failure.
	failure.Stack = slices.DeleteFunc(failure.Stack, func(frame results.Frame) bool {
		return slices.Contains([]string{"chai", "expect", "expect.js", "should", "sinon-chai"}, filepath.Base(packageRoot(frame.Path)))
	})
	return failure
}

func isOwn(frame results.Frame) bool {
	return packageRoot(frame.Path) == ""
}

// frames reads a stack, and traces each call to its source. It leaves out the framework's and Footlight's own.
func (p *program) frames(stack, origin string) []results.Frame {
	var frames []results.Frame
	for line := range strings.SplitSeq(stack, "\n") {
		if task := firefoxTask.FindStringSubmatch(line); task != nil && task[1] != "async" {
			break // the calls that set a timer or a listener may be another test's
		}
		if name, address, row, column, ok := parseFrame(line, origin); ok {
			if place, ok := p.trace(address, row, column); ok {
				frames = append(frames, results.Frame{Name: name, Location: place})
			}
		}
	}
	return frames
}

// parseFrame reads V8's "at name (url:line:column)" or "at url:line:column", or Firefox's "name@url:line:column",
// for a URL of the origin. Of a call in evaluated code it gives the place of the eval.
func parseFrame(line, origin string) (name, address string, row, column int, ok bool) {
	name, place, isOurs := strings.Cut(strings.TrimSpace(line), origin)
	name, isV8 := strings.CutPrefix(name, "at ")
	name, isFirefox := strings.CutSuffix(name, "@")
	if !isOurs || !isV8 && !isFirefox {
		return "", "", 0, 0, false
	}
	if isFirefox {
		name, place = firefoxMarks.ReplaceAllString(name, ""), firefoxEval.ReplaceAllString(place, ":$1:1")
	}
	place, _, _ = strings.Cut(place, " ")
	fields := strings.Split(strings.TrimRight(place, "),"), ":")
	if len(fields) < 3 {
		return "", "", 0, 0, false
	}
	row, rowErr := strconv.Atoi(fields[len(fields)-2])
	column, columnErr := strconv.Atoi(fields[len(fields)-1])
	name, _, _ = strings.Cut(name, "(")
	if name = strings.TrimSpace(name); name == "" || name == "async" {
		name = "<anonymous>"
	}
	return name, strings.Join(fields[:len(fields)-2], ":"), row, column - 1, rowErr == nil && columnErr == nil && row > 0 && column > 0
}

var (
	// Firefox names the kind of task that a call has led to, and calls a function without a name after the one around it.
	firefoxTask  = regexp.MustCompile(`^([\w .]+)\*\S*@\w+:`)
	firefoxMarks = regexp.MustCompile(`^.*\*|[^*]*<$`)
	firefoxEval  = regexp.MustCompile(` line (\d+) > .*`)
)

var generatedPath = regexp.MustCompile(`footlight-[a-z-]+:`)

// trace returns the source of a position in one of the page's scripts.
func (p *program) trace(address string, line, column int) (tree.Location, bool) {
	if address == p.frameworkURL || address == p.bridgeURL() {
		return tree.Location{}, false
	}
	script := p.scriptAt(address)
	if script == nil {
		file := p.fileAt(address) // the document, for an inline script
		return tree.Location{Path: file, Line: line, Column: column}, file != ""
	}
	if mapped := script.sourceMap(); mapped != nil {
		place, ok := mapped.Find(line, column)
		// Generated modules have made-up paths.
		if ok = ok && !generatedPath.MatchString(place.Path); ok {
			place.Path = p.site.respell(place.Path)
			place.Path = cmp.Or(p.links[place.Path], place.Path)
			return place, true
		}
	}
	return tree.Location{Path: script.path, Line: line, Column: column}, script.path != "" && !p.isFramework(script.path)
}

// isFramework tells the framework's file where the page itself loads it.
func (p *program) isFramework(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	framework := string(p.site.page.Framework.Name)
	return p.frameworkURL == "" && (name == framework+".js" || name == framework+".min.js")
}

func (p *program) scriptAt(address string) *asset {
	if fixed := p.fixedAsset(address); fixed != nil {
		return fixed
	}
	name, _, _ := strings.Cut(address, "?")
	served, _ := p.served.Load(name)
	script, _ := served.(*asset)
	return script
}

// fileAt returns the file that is served at a URL of the page's origin, or "".
func (p *program) fileAt(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || strings.HasPrefix(parsed.Path, host.Reserved) && !strings.HasPrefix(parsed.Path, outsideURL) {
		return ""
	}
	for _, file := range p.site.filesAt(parsed.Path) {
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return file
		}
	}
	return ""
}
