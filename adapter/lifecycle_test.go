package adapter_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"footlight/adapter"
	"footlight/adapter/lspclient"
	"footlight/discovery"
	"footlight/executor/browser"
)

// TestMain lets the test binary stand in for an editor's process, which lives until its input closes.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "editor" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	cache, err := os.MkdirTemp("", "cache")
	if err == nil {
		defer os.RemoveAll(cache)
		err = useCache(cache)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// useCache keeps the tests' history out of the user's cache, but not Go's builds or the browser.
func useCache(dir string) error {
	builds, err := exec.Command("go", "env", "GOCACHE").Output()
	if found, missing := browser.Find("", false); missing == nil {
		err = errors.Join(err, os.Setenv("FOOTLIGHT_BROWSER", found))
	}
	return errors.Join(err, os.Setenv("GOCACHE", strings.TrimSpace(string(builds))), os.Setenv("XDG_CACHE_HOME", dir))
}

func TestMessagesOutOfOrderAreRefused(t *testing.T) {
	e := serve(t).connect()
	_, err := e.Discover(e.ctx)
	wantCode(t, err, jsonrpc2.ServerNotInitialized)
	e.notify("footlight/trust", nil)

	e.must(e.Initialize(e.ctx, object{}))
	wantCode(t, e.Initialize(e.ctx, object{}), jsonrpc2.InvalidRequest)
	var result object
	e.must(e.Call(e.ctx, "footlight/discover", nil, &result))
	equal(t, result, object{"nodes": []any{}})

	e.must(e.Call(e.ctx, "shutdown", nil, nil))
	_, err = e.Discover(e.ctx)
	wantCode(t, err, jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	e.must(e.ended())
}

func TestExitWithoutShutdownIsAnError(t *testing.T) {
	e := start(t, object{})
	e.notify("exit", nil)
	if err := e.ended(); !errors.Is(err, adapter.ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
}

func TestEndsWithTheEditorsProcess(t *testing.T) {
	parent := exec.CommandContext(t.Context(), os.Args[0], "editor")
	input, err := parent.StdinPipe()
	if err := errors.Join(err, parent.Start()); err != nil {
		t.Fatal(err)
	}
	e := start(t, object{"processId": parent.Process.Pid})
	e.must(errors.Join(input.Close(), parent.Wait()))
	e.must(e.ended())

	// A process that was never there is one in another container.
	e = start(t, object{"processId": parent.Process.Pid})
	_, err = e.Discover(e.ctx)
	e.must(err)
	e.must(e.Quit(e.ctx))
}

func TestBadMessagesLeaveTheServerWorking(t *testing.T) {
	e, _ := open(t, files{"a_test.go": goTests("func TestA(t *testing.T) {}")})
	wantCode(t, e.Call(e.ctx, "textDocument/rename", object{}, nil), jsonrpc2.MethodNotFound)
	for _, params := range []any{
		[]int{1},
		object{"include": "TestA"},
		object{"include": []string{"no such id"}},
		object{"exclude": []string{"no such id"}},
		object{"mode": "sideways"},
		object{"retries": -1},
	} {
		wantCode(t, e.Call(e.ctx, "footlight/run", params, nil), jsonrpc2.InvalidParams)
	}
	e.notify("$/unheardOf", nil)
	e.notify("$/cancelRequest", object{"id": 999})
	e.notify("footlight/warm", object{"include": []string{"no such id"}})

	bad := []string{"$/cancelRequest", "textDocument/didOpen", "footlight/run"}
	for _, method := range bad {
		e.notify(method, []int{1})
	}
	equal(t, e.node("TestA").Kind, "test")
	var logged []string
	for _, line := range now(e, func(v *view) []string { return slices.Clone(v.Logged) }) {
		method, _, _ := strings.Cut(line, ":")
		logged = append(logged, method)
	}
	equal(t, logged, bad)
}

func TestAPanicIsAnInternalError(t *testing.T) {
	e := serve(t, func(o *adapter.Options) {
		working := o.NewWorkspace
		o.NewWorkspace = func(options discovery.Options) *discovery.Workspace {
			if options.Trusted {
				panic("a bug")
			}
			return working(options)
		}
	}).connect()
	wantCode(t, e.Initialize(e.ctx, lspclient.Explorer()), jsonrpc2.InternalError)
	e.await("the stack", func(v *view) bool { return len(v.Logged) == 1 && strings.Contains(v.Logged[0], "lifecycle_test.go") })
	e.must(e.Initialize(e.ctx, object{"initializationOptions": []any{}}))
}

func frame(body string) string {
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

func TestBadFramesAreAnswered(t *testing.T) {
	const overLimit = 64<<20 + 1
	for name, c := range map[string]struct {
		sent, rest string
		code       jsonrpc2.Code
		id         jsonrpc2.ID
	}{
		"not JSON":       {sent: frame(`{"jsonrpc":`), code: jsonrpc2.ParseError},
		"empty":          {sent: frame(""), code: jsonrpc2.ParseError},
		"no method":      {sent: frame(`{"jsonrpc":"2.0","id":7}`), code: jsonrpc2.InvalidRequest, id: jsonrpc2.NewNumberID(7)},
		"no version":     {sent: frame(`{"id":"x","method":"shutdown"}`), code: jsonrpc2.InvalidRequest, id: jsonrpc2.NewStringID("x")},
		"a batch":        {sent: frame(`[]`), code: jsonrpc2.InvalidRequest},
		"no length":      {sent: "Content-Type: text/plain\r\n\r\n", rest: "{}", code: jsonrpc2.ParseError},
		"a bad length":   {sent: "Content-Length: -2\r\n\r\n", rest: "{}", code: jsonrpc2.ParseError},
		"a long header":  {sent: strings.Repeat("x", 1<<20+1) + "\r\n\r\n", code: jsonrpc2.ParseError},
		"over the limit": {sent: fmt.Sprintf("Content-Length: %d\r\n\r\n", overLimit), rest: strings.Repeat(" ", overLimit), code: jsonrpc2.InvalidRequest},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t)
			replies := jsonrpc2.NewStream(s.pipe)
			reply := func() *jsonrpc2.Response {
				message, _, err := replies.Read(s.ctx)
				s.must(err)
				return message.(*jsonrpc2.Response)
			}
			s.send(c.sent)
			refusal := reply()
			wantCode(t, refusal.Err(), c.code)
			if refusal.ID() != c.id {
				t.Errorf("answered the id %v, want %v", refusal.ID(), c.id)
			}
			s.send(c.rest + frame(`{"jsonrpc":"2.0","id":1,"method":"initialize"}`))
			s.must(reply().Err())
		})
	}
}
