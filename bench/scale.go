package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/adapter/lspclient"
)

const (
	largeFiles = 10_000

	listTarget      = 5 * time.Second
	listTargetMB    = 300
	keystrokeTarget = 20 * time.Millisecond

	goModule     = "module example.com/shop\n\ngo 1.24\n"
	mochaProject = `{"private": true, "devDependencies": {"mocha": "*"}}`
	mochaConfig  = `{"framework": "mocha", "tests": ["**/*.test.ts"]}`
)

func scaleRows() []row {
	goFiles := largeProject{"Go", map[string]string{"go.mod": goModule}, "p%d/f%d_test.go", goTestFile}
	scriptFiles := largeProject{"JS", map[string]string{"package.json": mochaProject, "footlight.json": mochaConfig}, "p%d/f%d.test.ts", scriptTestFile}
	return []row{
		{"go-large", goFiles.list},
		{"js-large", scriptFiles.list},
		{"go-keystroke", goFiles.keystroke},
		{"js-keystroke", scriptFiles.keystroke},
	}
}

// largeProject is 10,000 files of ten tests, ten files to a folder.
type largeProject struct {
	language string
	settings map[string]string
	// path takes the numbers of a folder and a file.
	path string
	text func(file int) string
}

func goTestFile(file int) string {
	var text strings.Builder
	text.WriteString("//go:build js\n\npackage p\n\nimport \"testing\"\n")
	for test := range testsPerFile {
		fmt.Fprintf(&text, "\nfunc Test%d_%d(t *testing.T) {\n\tif 1+1 != 2 {\n\t\tt.Fatal(\"no\")\n\t}\n}\n", file, test)
	}
	return text.String()
}

func scriptTestFile(file int) string {
	return strings.ReplaceAll(badgeFile, "NUMBER", fmt.Sprint(file))
}

func (p largeProject) write(l *lab) (string, error) {
	files := maps.Clone(p.settings)
	for file := range largeFiles {
		files[fmt.Sprintf(p.path, file/10, file)] = p.text(file)
	}
	return l.workload(files)
}

func (p largeProject) list(ctx context.Context, l *lab) (figures, error) {
	dir, err := p.write(l)
	if err != nil {
		return figures{}, err
	}
	took, peakMB, err := l.list(dir).repeat(ctx, l.rounds, counts{"listed": largeFiles * testsPerFile})
	return figures{
		work:      fmt.Sprintf("List 100,000 tests in 10,000 %s files", p.language),
		footlight: fmt.Sprintf("%s, %.0f MB at most", milliseconds(took), peakMB),
		target:    fmt.Sprintf("under %v and %d MB", listTarget, listTargetMB),
		met:       took < listTarget && 0 < peakMB && peakMB < listTargetMB,
	}, err
}

// keystroke adds a line at the top of a file, which changes its header and moves all its tests.
func (p largeProject) keystroke(ctx context.Context, l *lab) (figures, error) {
	dir, err := p.write(l)
	if err != nil {
		return figures{}, err
	}
	file, text := uri.File(filepath.Join(dir, fmt.Sprintf(p.path, 0, 0))), p.text(0)
	return l.inEditor(ctx, dir, func(e *editor) (figures, error) {
		nodes, err := e.Discover(ctx)
		if err != nil {
			return figures{}, err
		}
		var last lspclient.Node
		for _, node := range nodes {
			if node.URI == file {
				last = node
			}
		}
		typing := contender{"Footlight", func(ctx context.Context) (sample, error) {
			if err := wait(ctx, pause); err != nil {
				return sample{}, err
			}
			text, last.Line = "\n"+text, last.Line+1
			start := time.Now()
			err := e.Notify(ctx, protocol.MethodTextDocumentDidChange, lspclient.Object{
				"textDocument":   lspclient.Object{"uri": file, "version": last.Line},
				"contentChanges": []lspclient.Object{{"text": text}},
			})
			if err == nil {
				err = e.Await(ctx, func(v *lspclient.View) bool { return v.Nodes[last.ID].Line == last.Line })
			}
			return sample{took: time.Since(start)}, err
		}}
		took, _, err := typing.repeat(ctx, l.rounds, nil)
		return figures{
			work:      fmt.Sprintf("A keystroke above the imports, among 10,000 %s files", p.language),
			footlight: milliseconds(took), target: fmt.Sprint("under ", keystrokeTarget), met: took < keystrokeTarget,
		}, err
	})
}

// repeat returns the median time and the most memory of a contender that has no peer. Its first run is not timed.
func (c contender) repeat(ctx context.Context, rounds int, want counts) (took time.Duration, peakMB float64, err error) {
	var times []time.Duration
	for range 1 + rounds {
		s, err := c.run(ctx)
		if err != nil {
			return 0, 0, err
		}
		if !maps.Equal(s.verdicts, want) {
			return 0, 0, fmt.Errorf("want %v; %s has %v", want, c.name, s.verdicts)
		}
		times, peakMB = append(times, s.took), max(peakMB, s.peakMB)
	}
	return median(times[1:]), peakMB, nil
}
