package rust

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"footlight/results"
)

// report is the runtime's verdict on a run of one test, and what it has printed.
type report struct {
	OK   bool
	Text string
	// Trap is set in place of a text, if it has kept the runtime from giving a verdict.
	Trap string
	MS   float64
}

const ignored = "ignored"

var outcomeLine = regexp.MustCompile(`(?ms)^test (\S+) \.\.\. (ok$|FAIL$|ignored)(?:, (.*)\n\ntest result: )?`)

// outcome returns the test's name, the word for how it ended, and its reason for being ignored.
func (r report) outcome() (name, word, reason string) {
	if match := outcomeLine.FindStringSubmatch(r.Text); match != nil {
		return match[1], match[2], match[3]
	}
	return "", "", ""
}

// details returns what the runtime says of a failure, without its indent.
func (r report) details() string {
	_, details, _ := strings.Cut(r.Text, " output ----")
	if end := strings.LastIndex(details, "\nfailures:\n"); end >= 0 {
		details = details[:end]
	}
	return strings.TrimSpace(unindent(details))
}

func unindent(text string) string { return strings.ReplaceAll(text, "\n    ", "\n") }

// verdict is how a test ended.
type verdict struct {
	results.Result
	// reason is an ignored test's.
	reason string
	// trapped is set if the engine stopped the test, and no panic did.
	trapped bool
	// logged is set if the failure is a panic that the test's output has too.
	logged bool
}

var (
	wrongPanic = regexp.MustCompile("(?s)^note: panic did not contain expected string\n *panic message: `\"(.*)\"`,\n *expected substring: `\"(.*)\"`")
	// A panic aborts, or with panic=unwind is thrown.
	panicEnd = regexp.MustCompile(`^(RuntimeError: unreachable|PanicError)`)
	// Firefox calls a full stack an InternalError.
	trap = regexp.MustCompile(`^(RuntimeError|InternalError|RangeError: Maximum call stack)`)
)

// judge reads a report. Thrown has the panics that were logged, and the errors that nothing caught, while the test ran.
func (p places) judge(r report, thrown []string) verdict {
	var v verdict
	switch _, word, reason := r.outcome(); {
	case r.Trap != "":
		v.Outcome, v.Failures, v.trapped = results.Failed, []results.Failure{p.failure(r.Trap)}, true
		return v
	case r.OK && word == "ok":
		v.Outcome = results.Passed
		return v
	case r.OK && word == ignored:
		v.Outcome, v.reason = results.Skipped, reason
		return v
	case r.OK || word != "FAIL":
		v.Outcome = results.Errored
		v.Failures = []results.Failure{{Message: "wasm-bindgen-test reported in a form that Footlight does not know:\n" + r.Text}}
		return v
	}

	details := r.details()
	failure := results.Failure{Message: details}
	if exception, ok := strings.CutPrefix(details, "JS exception that was thrown:"); ok {
		exception = strings.TrimSpace(unindent(exception))
		failure, v.trapped = p.failure(exception), trap.MatchString(exception)
		// A panic is logged, and then ends in an exception that says nothing, or only its message.
		if last := len(thrown) - 1; last >= 0 && isPanic(thrown[last]) && panicEnd.MatchString(exception) {
			failure, v.trapped, v.logged = p.failure(thrown[last]), false, true
		}
	} else if match := wrongPanic.FindStringSubmatch(details); match != nil {
		failure = p.failure(match[1])
		failure.Message = "the panic did not contain " + strconv.Quote(match[2]) + ": " + failure.Message
		if match[1] == "" {
			failure.Message = "the test threw without a panic that contains " + strconv.Quote(match[2])
		}
	} else if strings.HasSuffix(details, " did not panic as expected") {
		failure.Message = "the test did not panic as expected"
	}
	v.Outcome, v.Failures = results.Failed, []results.Failure{failure}
	return v
}

// stackHeading is between a logged panic and its stack.
const stackHeading = "\n\nStack:\n\n"

var (
	panicHead = regexp.MustCompile(`^panicked at (.+):(\d+):(\d+):\n`)
	// A frame is V8's "at name (place)" or "at place", or Firefox's "name@place".
	frameLine  = regexp.MustCompile(`^\s+at (?:(.*) \(.*\)|.*)$|^(.*)@\S+:(?:\d+|0x[0-9a-f]+)$`)
	comparison = regexp.MustCompile("(?s)^(assertion `left == right` failed.*?)\n  left: (.*?)\n right: (.*)$")
	// A symbol has its module's name before it, and hashes that tell versions of a crate apart.
	symbolNoise = regexp.MustCompile(`^\S*?\.wasm\.|::h[0-9a-f]{16}$|\[[0-9a-f]{12,16}\]`)
	// The frames of a panic's own work, of calls through closures, and of the harness.
	machinery = regexp.MustCompile(`^<?(__rustc|rust_|__wb|std::(panicking|sys|rt)|core::(panic|ops::function|future)|` +
		`(wasm_bindgen|js_sys::futures|wasm_bindgen_futures|wasm_bindgen_test|console_error_panic_hook)::)`)
)

func isPanic(logged string) bool {
	return strings.HasPrefix(logged, "panicked at ") && strings.Contains(logged, stackHeading)
}

// cutStack parts a panic or an exception into its message and the lines of its stack.
func cutStack(text string) (message string, stack []string) {
	if at := strings.LastIndex(text, stackHeading); at >= 0 {
		return text[:at], strings.Split(text[at:], "\n")
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	end := len(lines)
	for end > 1 && frameLine.MatchString(lines[end-1]) {
		end--
	}
	return strings.Join(lines[:end], "\n"), lines[end:]
}

// failure reads a panic or an exception.
func (p places) failure(text string) results.Failure {
	message, stack := cutStack(text)
	failure := results.Failure{Message: message, Stack: frames(stack)}
	head := panicHead.FindStringSubmatch(message)
	if head == nil {
		return failure
	}
	line, _ := strconv.Atoi(head[2])
	column, _ := strconv.Atoi(head[3])
	failure.Message = message[len(head[0]):]
	if match := comparison.FindStringSubmatch(failure.Message); match != nil {
		// Rust does not say which side is expected. By custom it is the right one.
		failure.Message, failure.Diff = match[1], &results.Diff{Expected: match[3], Actual: match[2]}
	}
	place := p.locate(head[1], line, column, cells)
	if p.isOwn(place.Path) {
		failure.Location = place
	} else {
		failure.Message += "\n" + strings.TrimSuffix(head[0], ":\n")
	}
	return failure
}

// frames returns the Rust functions of a stack, down to the test. They have no lines: only DWARF has those.
func frames(stack []string) []results.Frame {
	var found []results.Frame
	for _, line := range stack {
		match := frameLine.FindStringSubmatch(line)
		if match == nil || !strings.Contains(line, "wasm-function[") {
			continue
		}
		name := symbolNoise.ReplaceAllString(match[1]+match[2], "")
		if strings.Contains(name, "wasm_bindgen_test::__rt::Termination") {
			return nil // the test has returned
		}
		if len(found) > 0 && strings.Contains(name, "wasm_bindgen_test::__rt::Context") {
			break
		}
		if strings.Contains(name, "::") && !machinery.MatchString(name) {
			found = append(found, results.Frame{Name: name})
		}
	}
	return slices.Compact(found)
}
