package golang

import (
	"slices"
	"strconv"
	"strings"
)

// death is what Go's runtime prints as a panic or a fatal error ends the program.
type death struct {
	message string
	// recovered is set when package testing caught the panic, reported its test, and panicked again.
	recovered, deadlock bool
	// goroutines has at least one stack, that of the goroutine that died.
	goroutines [][]call
}

type call struct {
	function, file string
	line           int
}

func parseDeath(stderr string) (death, bool) {
	stderr = "\n" + stderr
	start := max(strings.LastIndex(stderr, "\npanic: "), strings.LastIndex(stderr, "\nfatal error: "))
	if start < 0 {
		return death{}, false
	}
	message, goroutines := parseTraceback(stderr[start+1:])
	d := death{goroutines: goroutines, deadlock: strings.HasPrefix(message, "fatal error: all goroutines are asleep")}
	// Before Go 1.25 the second panic is printed too.
	d.message, _, d.recovered = strings.Cut(message, " [recovered")
	if len(goroutines) == 0 {
		d.goroutines = [][]call{nil}
	}
	// For a test that called runtime.Goexit, testing panics without having recovered.
	d.recovered = d.recovered || slices.ContainsFunc(d.goroutines[0], func(c call) bool {
		return strings.HasPrefix(c.function, "testing.tRunner.func1") || strings.HasSuffix(c.function, ".processRunResult")
	})
	return d, true
}

// parseTraceback splits text into the message before the first goroutine, and each goroutine's stack.
func parseTraceback(text string) (message string, goroutines [][]call) {
	parts := strings.Split(text, "\ngoroutine ")
	for _, part := range parts[1:] {
		var stack []call
		function := ""
		for line := range strings.SplitSeq(part, "\n") {
			place, isPlace := strings.CutPrefix(line, "\t")
			if !isPlace {
				function = line
				continue
			}
			// A call is "function(arguments)", and then "\tfile:line +offset". The goroutine's creator is none.
			place, _, _ = strings.Cut(place, " +0x")
			place, _, _ = strings.Cut(place, " fp=0x")
			arguments := strings.LastIndexByte(function, '(')
			if file, number, ok := cutLine(place); ok && arguments > 0 && !strings.HasPrefix(function, "created by ") {
				stack = append(stack, call{function[:arguments], file, number})
			}
		}
		goroutines = append(goroutines, stack)
	}
	return strings.TrimSpace(parts[0]), goroutines
}

// cutLine splits "file:line".
func cutLine(place string) (file string, line int, ok bool) {
	colon := strings.LastIndexByte(place, ':')
	line, err := strconv.Atoi(place[colon+1:])
	return place[:max(colon, 0)], line, colon > 0 && err == nil && line > 0
}
