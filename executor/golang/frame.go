package golang

import "strings"

// marker begins each write in which package testing speaks for itself, under -test.v=test2json.
const marker = "\x16"

// frame is one such write.
type frame struct {
	// verb is RUN, PAUSE, CONT or NAME; a test's PASS, FAIL or SKIP; or the binary's PASS or FAIL, with no name.
	verb, name string
	// detail follows a verdict: an Example's output, and what was wanted.
	detail string
	// text is a verdict as it was written.
	text string
}

// parseFrame reads a whole write, and not a line: text that a test prints in pieces or logs is never a frame.
func parseFrame(write string) (frame, bool) {
	rest, marked := strings.CutPrefix(write, marker)
	line, detail, whole := strings.Cut(rest, "\n")
	if !marked || !whole {
		return frame{}, false
	}
	if rest == "PASS\n" || rest == "FAIL\n" {
		return frame{verb: line}, true
	}
	// Names have no spaces: go test rewrites them.
	switch fields := strings.Fields(line); {
	case len(fields) == 4 && fields[0] == "---" && (fields[1] == "PASS:" || fields[1] == "FAIL:" || fields[1] == "SKIP:"):
		return frame{verb: strings.TrimSuffix(fields[1], ":"), name: fields[2], detail: detail, text: rest}, true
	case detail != "" || len(fields) < 2 || fields[0] != "===":
	case len(fields) == 2 && fields[1] == "NAME":
		return frame{verb: "NAME"}, true
	case len(fields) == 3 && (fields[1] == "RUN" || fields[1] == "PAUSE" || fields[1] == "CONT" || fields[1] == "NAME"):
		return frame{verb: fields[1], name: fields[2]}, true
	}
	return frame{}, false
}
