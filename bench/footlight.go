package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"time"

	"footlight/adapter/lspclient"
)

// cli is `footlight run`, from the start of its process to the end.
func (l *lab) cli(dir string, args ...string) contender {
	return l.program("Footlight", dir, endCounts, append([]string{l.footlight, "run", "--json"}, args...)...)
}

func (l *lab) list(dir string) contender {
	listed := func(stdout []byte) counts {
		found := counts{}
		for line := range bytes.Lines(stdout) {
			var node struct{ Kind string }
			if json.Unmarshal(line, &node) == nil && node.Kind == "test" {
				found["listed"]++
			}
		}
		return found
	}
	return l.program("Footlight", dir, listed, l.footlight, "list", "--json")
}

func endCounts(stdout []byte) counts {
	for line := range bytes.Lines(stdout) {
		var event lspclient.Event
		if json.Unmarshal(line, &event) == nil && event.Event == "end" {
			return event.Counts
		}
	}
	return nil
}

// editor is `footlight lsp` with a folder open and its tests listed.
type editor struct {
	*lspclient.Client
	server *os.Process
}

// inEditor measures with an editor that is closed afterwards.
func (l *lab) inEditor(ctx context.Context, dir string, measure func(*editor) (figures, error)) (figures, error) {
	// The server outlives ctx, so that after Ctrl-C it still ends its own browser.
	server, err := startResident(l.command(context.WithoutCancel(ctx), dir, l.footlight, "lsp"))
	if err != nil {
		return figures{}, err
	}
	defer server.end()
	e := &editor{lspclient.Connect(ctx, server), server.cmd.Process}
	if err := e.Initialize(ctx, lspclient.Explorer(dir)); err != nil {
		return figures{}, err
	}
	if _, err := e.Discover(ctx); err != nil {
		return figures{}, err
	}
	return measure(e)
}

// runAll is a click on "Run Tests", from the request to its reply.
func (e *editor) runAll() contender {
	runs := 0
	return contender{"Footlight", func(ctx context.Context) (sample, error) {
		runs++
		start := time.Now()
		verdicts, err := e.Run(ctx, lspclient.Object{"run": strconv.Itoa(runs)})
		return sample{took: time.Since(start), verdicts: verdicts}, err
	}}
}

// idleTime lets whatever the server starts by itself show.
const idleTime = 3 * time.Second

// idle measures a server that has listed its tests and is asked nothing more.
func (e *editor) idle(ctx context.Context, work string, limitMB float64) (figures, error) {
	if err := wait(ctx, idleTime); err != nil {
		return figures{}, err
	}
	server, err := e.processes(ctx)
	if err != nil {
		return figures{}, err
	}
	residentMB, children := server.residentMB, len(server.children)
	return figures{
		work:      work,
		footlight: fmt.Sprintf("%.0f MB resident, %d child processes", residentMB, children),
		target:    fmt.Sprintf("under %.0f MB, no child", limitMB),
		met:       residentMB < limitMB && children == 0,
	}, nil
}
