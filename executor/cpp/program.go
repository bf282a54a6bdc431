package cpp

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"footlight/discovery/bounded"
	"footlight/discovery/cpp/emscripten"
	"footlight/executor"
	"footlight/executor/host"
)

const bridgeURL = host.Reserved + "cpp.js"

// program is an output's files, as they were at one moment.
type program struct {
	script
	dir, name string
	// files are the script, its module and its package of data, by name.
	files  map[string][]byte
	inputs []string
	build  build
}

// build tells a page which module to compile.
type build struct {
	ID string `json:"id"`
	// Wasm is the module's URL, unless the script holds it.
	Wasm string `json:"wasm"`
}

func readProgram(ctx context.Context, path string) (*program, error) {
	output, err := emscripten.Await(ctx, path)
	if err != nil {
		return nil, err
	}
	script := output.Files[0]
	p := &program{dir: filepath.Dir(path), name: filepath.Base(script.Path), files: map[string][]byte{}, inputs: output.Paths(), build: build{ID: rand.Text()}}
	if p.script, err = readScript(script.Content); err != nil {
		return nil, fmt.Errorf("%s cannot run: %w", p.name, err)
	}
	for _, file := range output.Files {
		name := filepath.Base(file.Path)
		if p.files[name] = file.Content; filepath.Ext(name) == ".wasm" {
			p.build.Wasm = urlOf(name)
			// Closure renames all that shows this in the script.
			p.proxied = p.proxied || bytes.Contains(file.Content, []byte("Application main thread"))
		}
	}
	return p, nil
}

func urlOf(name string) string { return (&url.URL{Path: "/" + name}).EscapedPath() }

func (p *program) Inputs() []string { return p.inputs }

func (p *program) Size() (size int) {
	for _, content := range p.files {
		size += len(content)
	}
	return size
}

func (p *program) isolation() map[string]string {
	if !p.threaded {
		return nil
	}
	return host.Isolation()
}

// routes serve the output's folder, where the program may also look for side modules and assets.
func (p *program) routes(page *executor.Page, reading func(path string)) http.Handler {
	roots := host.NewRoots(host.Root{Path: p.dir, Access: host.Read})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range p.isolation() {
			w.Header().Set(name, value)
		}
		if r.URL.Path == bridgeURL {
			host.Immutable(host.JavaScript, []byte(page.Script("cpp"))).ServeHTTP(w, r)
			return
		}
		name := strings.TrimPrefix(r.URL.Path, "/")
		content, known := p.files[name]
		if !known {
			path := filepath.Join(p.dir, filepath.FromSlash(name))
			err := roots.Check(path, host.Read, true)
			if err == nil {
				reading(path)
				content, err = bounded.ReadFile(path)
			}
			if err != nil {
				http.NotFound(w, r)
				return
			}
		}
		host.Content(host.MediaType(name), content).ServeHTTP(w, r)
	})
}

// Load has the page compile the module.
func (p *program) Load(ctx context.Context, page *executor.Page) error {
	page.Serve(p.routes(page, func(string) {}))
	head := fmt.Sprintf(`<!doctype html><html><head><title>Footlight</title><link rel="icon" href="data:,"><script src="%s"></script></head>`+
		`<body><canvas id="canvas"></canvas>`, bridgeURL)
	if err := page.Open(ctx, executor.Document{Path: "/", Head: head, Headers: p.isolation()}); err != nil {
		return err
	}
	return page.Send(ctx, "prepare", p.build)
}

// start runs the program in a loaded page.
func (p *program) start(ctx context.Context, page *executor.Page, args []string, reading func(path string)) error {
	page.Serve(p.routes(page, reading))
	page.Begin("")
	return page.Send(ctx, "start", map[string]any{
		"build": p.build, "script": urlOf(p.name), "form": p.form, "global": p.global, "proxied": p.proxied, "asyncify": p.asyncify,
		"program": "./" + p.name, "args": append([]string{}, args...),
	})
}

// event is what a running program tells the host.
type event struct {
	kind string
	at   time.Time
	// Text is output, or the cause of a crash. That of stdout and terminal is one whole line.
	Text string
	// SameWrite is set if this line of stdout was written together with the one before it.
	SameWrite bool
	// IsError is set for a warning or an error of the console.
	IsError bool
	status  int
}

// The kinds of event, beside "stderr".
const (
	stdout   = "stdout"
	terminal = "terminal"
	console  = "console"
	exited   = "exit"
	crashed  = "crash"
)

// source is a page, or an attempt, which adds its deadline.
type source interface {
	Next(ctx context.Context) (executor.Message, error)
}

func nextEvent(ctx context.Context, from source) (event, error) {
	message, err := from.Next(ctx)
	e := event{kind: message.Kind, at: message.At}
	switch {
	case err != nil:
	case e.kind == exited:
		err = message.Decode(&e.status)
	case e.kind == crashed:
		err = message.Decode(&e.Text)
	default:
		err = message.Decode(&e)
	}
	return e, err
}
