package scripttest

import (
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

type painter struct {
	out              io.Writer
	messages, output bool
	// places adds each node's file and line, for a stream that has no outcomes to show.
	places  bool
	browser string
}

func picture(ts *testscript.TestScript, args []string) {
	var p painter
	flags := flag.NewFlagSet("picture", flag.ContinueOnError)
	flags.BoolVar(&p.messages, "m", false, "show messages")
	flags.BoolVar(&p.output, "o", false, "show output")
	flags.StringVar(&p.browser, "b", "", "the browser whose results to show")
	ts.Check(flags.Parse(args))
	s, err := readStream(ts.ReadFile(flags.Arg(0)))
	ts.Check(err)

	p.out, p.places = ts.Stdout(), !s.isRun
	p.children(s.nodes[""], "")
	for _, notice := range s.notices {
		fmt.Fprintln(p.out, "notice:", notice)
	}
}

func (p painter) children(parent *node, indent string) {
	for _, n := range parent.children {
		p.node(n, indent)
		p.children(n, indent+"  ")
	}
}

func (p painter) node(n *node, indent string) {
	line, result := n.Name, n.results[p.browser]
	if quoted := strconv.Quote(line); strings.Contains(quoted, `\`) {
		line = quoted
	}
	switch {
	case n.removed:
		line += ": removed"
	case result != nil:
		line += ": " + result.Outcome
	case p.places && n.Line > 0:
		line += fmt.Sprintf(" (%s:%d)", n.File, n.Line)
	}
	fmt.Fprintln(p.out, indent+line)
	if p.output {
		for text := range strings.Lines(n.output.String()) {
			fmt.Fprintln(p.out, indent+strings.TrimRight("  | "+text, " \n"))
		}
	}
	if result != nil {
		for _, f := range result.Failures {
			p.failure(f, indent+"  ")
		}
	}
}

func (p painter) failure(f failure, indent string) {
	line := "!"
	if f.File != "" {
		line += fmt.Sprintf(" %s:%d", f.File, f.Line)
	}
	if p.messages {
		message, _, _ := strings.Cut(f.Message, "\n")
		line += " " + message
		if f.Expected != nil && f.Actual != nil {
			line += fmt.Sprintf(" (expected %q, actual %q)", *f.Expected, *f.Actual)
		}
	}
	fmt.Fprintln(p.out, indent+line)
}
