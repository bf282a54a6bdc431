//go:build unix

package executor_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"footlight/discovery"
	gofinder "footlight/discovery/golang"
	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/browser"
	"footlight/executor/golang"
	"footlight/results"
)

const shop = `
-- go.mod --
module example.com/shop

go 1.24
-- price/price.go --
package price

var Tea = 2
-- cart/menu/tea.txt --
-- cart/cart_test.go --
//go:build js

package cart

import (
	"embed"
	"testing"

	"example.com/shop/price"
)

//go:embed menu
var menu embed.FS

func TestPrice(t *testing.T) {
	if entries, _ := menu.ReadDir("menu"); price.Tea != 2 || len(entries) != 1 {
		t.Fail()
	}
}
`

// bench is a resident executor on a workspace that nothing watches.
type bench struct {
	*testing.T
	dir       string
	workspace *discovery.Workspace
	executor  *executor.Executor
	// built has a value for each build that has ended.
	built chan struct{}
}

type countingToolchain struct {
	executor.Toolchain
	built chan struct{}
}

func (c countingToolchain) Build(ctx context.Context, job executor.Job) (executor.Program, error) {
	defer func() { c.built <- struct{}{} }()
	return c.Toolchain.Build(ctx, job)
}

func findBrowser(t *testing.T) string {
	path, err := browser.Find("", false)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("no browser")
	}
	return path
}

func newBench(t *testing.T, options executor.Options) *bench {
	findBrowser(t)
	b := &bench{T: t, dir: t.TempDir(), built: make(chan struct{}, 100)}
	for _, file := range txtar.Parse([]byte(shop)).Files {
		b.write(file.Name, string(file.Data))
	}
	b.workspace = discovery.New(discovery.Options{Folders: []string{b.dir}, Trusted: true, Finders: []func() discovery.Finder{gofinder.NewFinder}})
	b.must(b.workspace.Scan(t.Context()))
	options.Resident = true
	options.Toolchains = map[project.Language]executor.Toolchain{project.Go: countingToolchain{golang.NewToolchain(), b.built}}
	b.executor = executor.New(options)
	t.Cleanup(func() { b.must(b.executor.Close()) })
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) write(name, content string) string {
	path := filepath.Join(b.dir, name)
	b.must(os.MkdirAll(filepath.Dir(path), 0o700))
	b.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (b *bench) expect(outcome results.Outcome) {
	b.Helper()
	summary, err := b.executor.Run(b.Context(), b.workspace.Tree(), executor.Request{}, func(results.Event) {})
	b.must(err)
	if !maps.Equal(summary.Counts, results.Counts{outcome: 1}) {
		b.Fatalf("got %v, want %s", summary.Counts, outcome)
	}
}

// settle runs until a run builds nothing. The first may not count, if it began as its files were being written.
func (b *bench) settle() {
	for range 3 {
		for len(b.built) > 0 {
			<-b.built
		}
		if b.expect(results.Passed); len(b.built) == 0 {
			return
		}
	}
	b.Fatal("each rerun builds again")
}

func TestARunNeverUsesAStaleBuild(t *testing.T) {
	t.Parallel()
	b := newBench(t, executor.Options{})
	b.settle()
	b.write("price/price.go", "package price\n\nvar Tea = 3\n")
	b.expect(results.Failed)
	added := b.write("price/sale.go", "package price\n\nfunc init() { Tea-- }\n")
	b.expect(results.Passed)
	b.write("cart/menu/coffee.txt", "")
	b.expect(results.Failed)
	b.write("price/sale.go", "package price\n\nfunc init() { Tea -= missing }\n")
	b.expect(results.Errored)
	b.must(os.Remove(added))
	b.expect(results.Failed)
}

func TestASaveIsBuiltAheadOfTheRun(t *testing.T) {
	t.Parallel()
	b := newBench(t, executor.Options{})
	b.executor.Warm(b.workspace.Tree(), nil)
	<-b.built
	b.settle()
	b.executor.Changed([]string{b.write("price/price.go", "package price\n\nvar Tea = 3\n")})
	<-b.built
	if b.expect(results.Failed); len(b.built) > 0 {
		t.Error("the run built it again")
	}
}

func TestTheBrowserEndsWhenIdleAndStartsAgain(t *testing.T) {
	t.Parallel()
	// The browser holds a pipe open for as long as it lives.
	dir := t.TempDir()
	pipe, wrapper := filepath.Join(dir, "pipe"), filepath.Join(dir, "browser")
	b := newBench(t, executor.Options{Browser: wrapper, IdleLimit: 50 * time.Millisecond})
	b.must(syscall.Mkfifo(pipe, 0o600))
	b.must(os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' \"$@\" >'%s'\n", findBrowser(t), pipe), 0o700))
	for range 2 {
		ended := make(chan error)
		go func() {
			alive, err := os.Open(pipe)
			if err == nil {
				_, err = io.Copy(io.Discard, alive)
				alive.Close()
			}
			ended <- err
		}()
		b.expect(results.Passed)
		b.must(<-ended)
	}
}
