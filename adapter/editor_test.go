package adapter_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"footlight/adapter"
	"footlight/adapter/lspclient"
	"footlight/discovery"
	gofinder "footlight/discovery/golang"
	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/browser"
	gotoolchain "footlight/executor/golang"
)

type (
	object = lspclient.Object
	view   = lspclient.View
	files  = map[string]string
	counts = map[string]int
)

// patience turns a wait that would never end into a failure. It covers a cold build on a busy machine.
const patience = 3 * time.Minute

// server is Serve, with the real workspace and executor, at the far end of a pipe.
type server struct {
	t    *testing.T
	ctx  context.Context
	pipe net.Conn
	done chan struct{}
	err  error
}

func serve(t *testing.T, adjust ...func(*adapter.Options)) *server {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	engine := executor.New(executor.Options{
		Toolchains: map[project.Language]executor.Toolchain{project.Go: gotoolchain.NewToolchain()},
		Resident:   true,
	})
	options := adapter.Options{Version: "test", Executor: engine, NewWorkspace: func(o discovery.Options) *discovery.Workspace {
		o.Finders = append(o.Finders, gofinder.NewFinder)
		return discovery.New(o)
	}}
	for _, f := range adjust {
		f(&options)
	}
	near, far := net.Pipe()
	s := &server{t: t, ctx: ctx, pipe: near, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		s.err = adapter.Serve(ctx, far, options)
	}()
	t.Cleanup(func() {
		cancel()
		<-s.done
		s.must(engine.Close())
	})
	return s
}

// ended waits for Serve to return by itself.
func (s *server) ended() error {
	s.t.Helper()
	<-s.done
	s.must(s.ctx.Err())
	return s.err
}

func (s *server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) send(bytes string) {
	s.t.Helper()
	_, err := io.WriteString(s.pipe, bytes)
	s.must(err)
}

// editor is a client whose failures end the test.
type editor struct {
	*server
	*lspclient.Client
}

func (s *server) connect() *editor {
	return &editor{s, lspclient.Connect(s.ctx, s.pipe)}
}

func start(t *testing.T, params object, adjust ...func(*adapter.Options)) *editor {
	t.Helper()
	e := serve(t, adjust...).connect()
	e.must(e.Initialize(e.ctx, params))
	return e
}

// open starts an explorer on a new module.
func open(t *testing.T, contents files) (*editor, string) {
	t.Helper()
	dir := module(t, contents)
	return start(t, lspclient.Explorer(dir)), dir
}

func module(t *testing.T, contents files) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my café")
	write(t, dir, files{"go.mod": "module example.com/shop\n\ngo 1.24\n"})
	write(t, dir, contents)
	return dir
}

func write(t *testing.T, dir string, contents files) {
	t.Helper()
	for name, text := range contents {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// goTests is a test file for js/wasm. The body starts on line 7.
func goTests(body string) string {
	return "//go:build js\n\npackage shop\n\nimport \"testing\"\n\n" + body + "\n"
}

func needBrowser(t *testing.T) {
	t.Helper()
	if _, err := browser.Find("", false); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("SKIPPED: %s (%v)", t.Name(), err)
	}
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	e.must(e.Notify(e.ctx, method, params))
}

func (e *editor) await(what string, met func(*view) bool) {
	e.t.Helper()
	if err := e.Await(e.ctx, met); err != nil {
		e.t.Fatalf("waiting for %s: %v", what, err)
	}
}

// now reads the view without waiting for anything.
func now[T any](e *editor, read func(*view) T) (value T) {
	e.await("the view", func(v *view) bool {
		value = read(v)
		return true
	})
	return value
}

// awaitTests waits until footlight/tree has made these the tests.
func (e *editor) awaitTests(want ...string) {
	e.t.Helper()
	var got []string
	err := e.Await(e.ctx, func(v *view) bool {
		got = nil
		for _, node := range v.Nodes {
			if node.Kind == "test" {
				got = append(got, node.Name)
			}
		}
		slices.Sort(got)
		return slices.Equal(got, want)
	})
	if err != nil {
		e.t.Fatalf("the tests are %q, want %q: %v", got, want, err)
	}
}

func (e *editor) node(name string) lspclient.Node {
	e.t.Helper()
	nodes, err := e.Discover(e.ctx)
	e.must(err)
	i := slices.IndexFunc(nodes, func(n lspclient.Node) bool { return n.Name == name })
	if i < 0 {
		e.t.Fatalf("no node is named %q in %+v", name, nodes)
	}
	return nodes[i]
}

func (e *editor) run(params object) counts {
	e.t.Helper()
	got, err := e.Run(e.ctx, params)
	e.must(err)
	return got
}

func (e *editor) events(run string) []lspclient.Event {
	return now(e, func(v *view) []lspclient.Event { return slices.Clone(v.Events[run]) })
}

func document(path string, more object) object {
	more["uri"] = uri.File(path)
	return more
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != code {
		t.Errorf("got %#v (%v), want an error with code %d", refusal, err, code)
	}
}
