package golang

import (
	"context"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"net/http"
	"os"
	"path/filepath"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/wasm"
	"footlight/executor"
	"footlight/executor/host"
	"footlight/executor/host/filebridge"
)

// program is a Go binary and the surroundings that it runs in.
type program struct {
	module    *wasm.Module
	support   []byte
	name      string
	dir       string
	installed installation
	settings  *project.Project
	inputs    []string
	// packages, in a coverage build, say where the files of its profile are.
	packages packageGraph
	// url is unique to this build, so a page can tell whether it has compiled it already.
	url string
}

func newProgram(module *wasm.Module, support []byte, name, dir string, installed installation, settings *project.Project) *program {
	return &program{
		module: module, support: support, name: name, dir: dir, installed: installed, settings: settings,
		url: host.Reserved + rand.Text() + ".wasm",
	}
}

func (p *program) Inputs() []string { return p.inputs }

func (p *program) Size() int { return len(p.module.Bytes) }

func (p *program) supportURL() string {
	return fmt.Sprintf("%s%08x/%s", host.Reserved, crc32.ChecksumIEEE(p.support), supportName)
}

const bridgeURL = host.Reserved + "go.js"

func (p *program) routes(page *executor.Page) *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle(p.supportURL(), host.Immutable(host.JavaScript, p.support))
	routes.Handle(bridgeURL, host.Immutable(host.JavaScript, []byte(page.Script("go"))))
	routes.Handle(p.url, host.Content("application/wasm", p.module.Bytes))
	return routes
}

// Load has the page compile the binary. The document is the same for all programs of one Go.
func (p *program) Load(ctx context.Context, page *executor.Page) error {
	page.Serve(p.routes(page))
	// The scripts are in the body, as in wasmbrowsertest's page: go-app mounts itself on the first element there.
	head := fmt.Sprintf(`<!doctype html><html><head><title>Footlight</title><link rel="icon" href="data:,"></head>`+
		`<body><script src="%s"></script><script src="%s"></script>`, p.supportURL(), bridgeURL)
	if err := page.Open(ctx, executor.Document{Path: "/", Head: head}); err != nil {
		return err
	}
	return page.Send(ctx, "prepare", p.url)
}

// invocation is one start of a program.
type invocation struct {
	executor.Command
	// warn is told what the program was not given.
	warn func(string)
	// attempt is nil outside a run of tests.
	attempt *executor.Attempt
}

// start runs the program in a loaded page.
func (p *program) start(ctx context.Context, page *executor.Page, run invocation) error {
	temp, err := page.TempDir()
	if err != nil {
		return err
	}
	argv := append([]string{run.Path}, run.Args...)
	env, leftOut, err := fitEnvironment(argv, p.environment(temp))
	if err != nil {
		return err
	}
	if leftOut != "" {
		run.warn(leftOut)
	}

	files := filebridge.New(p.roots(temp, run.Args), p.dir, run.Stdin, func(path string, access host.Access, refusal error) {
		switch {
		case refusal != nil:
			run.warn("refused " + refusal.Error())
		case run.attempt == nil || discovery.Within(temp, path):
		case access == host.Write:
			run.attempt.Writing(path)
		default:
			run.attempt.Reading(path)
		}
	})
	page.Defer(files.Close)
	filesURL := host.Reserved + rand.Text()
	routes := p.routes(page)
	routes.Handle(filesURL, files)
	page.Serve(routes)

	page.Begin("")
	return page.Send(ctx, "start", map[string]any{
		"url": p.url, "argv": argv, "env": env, "dir": filepath.ToSlash(p.dir), "files": filesURL,
		"inProcessHTTP": p.inProcessHTTP(env), "pauseAtFailures": run.attempt != nil && run.attempt.Photographs(),
		"pid": os.Getpid(), "ppid": os.Getppid(), "uid": os.Getuid(), "gid": os.Getgid(),
	})
}

// report is what a running program tells the host.
type report struct {
	kind string
	// stream and text are output: 1 is standard output and 2 standard error.
	stream int
	text   string
	status int
}

// The kinds of report. An error that is a program's end comes from readReport as an error.
const (
	written  = "write"
	logged   = "console"
	uncaught = "uncaught"
	exited   = "exit"
)

func (p *program) readReport(message executor.Message) (report, error) {
	r := report{kind: message.Kind, stream: 2}
	switch message.Kind {
	case written:
		var write struct {
			FD   int
			Data []byte
		}
		err := message.Decode(&write)
		r.stream, r.text = write.FD, string(write.Data)
		return r, err
	case logged:
		var line executor.ConsoleLine
		err := message.Decode(&line)
		if r.text = line.Text; !line.IsError {
			r.stream = 1
		}
		return r, err
	case exited:
		err := message.Decode(&r.status)
		return r, err
	}
	if err := message.Decode(&r.text); err != nil || message.Kind == uncaught {
		return r, err
	}
	if message.Kind == "unloadable" {
		return r, fmt.Errorf("%s, built by %s, does not load with this %s (the installed Go is %s): %s",
			p.name, p.module.GoVersion(), supportName, p.installed.GOVERSION, r.text)
	}
	return r, fmt.Errorf("a JavaScript exception ended the program: %s", r.text)
}
