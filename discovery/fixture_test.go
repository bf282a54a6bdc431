package discovery_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"footlight/discovery"
	"footlight/discovery/golang"
	"footlight/discovery/rust"
	"footlight/discovery/script"
	"footlight/discovery/tree"
)

// patience only bounds a test that is going to fail.
const patience = 30 * time.Second

const shopModule = "-- go.mod --\nmodule example.com/shop\n\ngo 1.25\n"

// fixture is a real folder, and a workspace over it.
type fixture struct {
	*discovery.Workspace
	t       testing.TB
	dir     string
	changes chan struct{}
}

// newFixture writes a txtar archive. In it, a line "TEST Name" is a whole test file, and "JSTEST Name" one for js/wasm.
func newFixture(t testing.TB, archive string) *fixture {
	t.Setenv("GOFLAGS", "-buildvcs=false")
	t.Setenv("GOWORK", "")
	f := &fixture{t: t, dir: filepath.Join(t.TempDir(), "my café"), changes: make(chan struct{}, 1)}
	f.must(os.Mkdir(f.dir, 0o755))
	for _, file := range txtar.Parse([]byte(archive)).Files {
		f.write(file.Name, string(file.Data))
	}
	return f
}

func source(text string) string {
	before, name, ok := strings.Cut(text, "TEST ")
	if !ok {
		return text
	}
	if before == "JS" {
		before = "//go:build js\n"
	}
	return before + "\npackage p\n\nimport \"testing\"\n\nfunc Test" + strings.TrimSpace(name) + "(t *testing.T) {}\n"
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(name, text string) {
	f.t.Helper()
	f.writeBytes(name, []byte(source(text)))
}

func (f *fixture) writeBytes(name string, data []byte) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), data, 0o644))
}

func (f *fixture) remove(name string) { f.must(os.RemoveAll(f.path(name))) }

func (f *fixture) rename(from, to string) { f.must(os.Rename(f.path(from), f.path(to))) }

// open makes the workspace. Its folders are relative to the fixture's, which is also the default.
func (f *fixture) open(options discovery.Options) *fixture {
	folders := []string{f.dir}
	if options.Folders != nil {
		folders = nil
	}
	for _, folder := range options.Folders {
		folders = append(folders, f.path(folder))
	}
	options.Folders, options.Finders = folders, []func() discovery.Finder{golang.NewFinder, rust.NewFinder, script.NewFinder}
	f.Workspace = discovery.New(options)
	f.Tree().Observe(func(tree.Change) {
		select {
		case f.changes <- struct{}{}:
		default:
		}
	})
	return f
}

func (f *fixture) scan(folders ...string) *fixture {
	f.t.Helper()
	f.must(f.open(discovery.Options{Folders: folders}).Scan(f.t.Context()))
	return f
}

func (f *fixture) watch() *fixture {
	f.open(discovery.Options{})
	return f.start(f.Watch)
}

func (f *fixture) start(watch func(context.Context) error) *fixture {
	var watcher sync.WaitGroup
	watcher.Go(func() {
		if err := watch(f.t.Context()); err != nil {
			f.t.Error(err)
		}
	})
	f.t.Cleanup(watcher.Wait)
	f.must(f.Ready(f.t.Context()))
	return f
}

func (f *fixture) edit(name, text string) {
	f.SetBuffer(f.path(name), []byte(source(text)))
	f.must(f.Ready(f.t.Context()))
}

func (f *fixture) title(id tree.ID) string {
	var names []string
	for _, node := range f.Tree().Lineage(id) {
		names = append(names, node.Name)
	}
	return strings.Join(names, " > ")
}

// leaves are the full titles of the nodes that have no children, sorted.
func (f *fixture) leaves() []string {
	var titles []string
	for _, node := range f.Tree().Below(tree.Root) {
		if len(f.Tree().Children(node.ID)) == 0 {
			titles = append(titles, strings.TrimPrefix(f.title(node.ID), "example.com/shop > "))
		}
	}
	slices.Sort(titles)
	return titles
}

func (f *fixture) node(name string) tree.Node {
	f.t.Helper()
	nodes := f.Tree().Below(tree.Root)
	i := slices.IndexFunc(nodes, func(node tree.Node) bool { return node.Name == name })
	if i < 0 {
		f.t.Fatalf("no node %q among %q", name, f.leaves())
	}
	return nodes[i]
}

func (f *fixture) expect(leaves ...string) {
	f.t.Helper()
	equal(f.t, leaves, f.leaves())
}

func (f *fixture) await(leaves ...string) {
	f.t.Helper()
	for limit := time.After(patience); !slices.Equal(leaves, f.leaves()); {
		select {
		case <-f.changes:
		case <-limit:
			f.t.Fatalf("the tree stayed at %q, want %q", f.leaves(), leaves)
		}
	}
}

func equal[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q does not contain %q", text, part)
	}
}
