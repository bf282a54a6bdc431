package cpp

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"path/filepath"

	"footlight/discovery/cpp/emscripten"
	"footlight/executor"
)

// program is an output's files, as they were at one moment.
type program struct {
	script
	dir, name string
	// files are the script, its module and its package of data, by their URL paths.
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
		if p.files["/"+name] = file.Content; filepath.Ext(name) == ".wasm" {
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

// site has the output's folder, where the program may also look for side modules and assets.
func (p *program) site() executor.Site {
	return executor.Site{Bridge: "cpp", Body: `<canvas id="canvas"></canvas>`, Isolated: p.threaded, Files: p.files, Dir: p.dir}
}

// Load has the page compile the module.
func (p *program) Load(ctx context.Context, page *executor.Page) error {
	if err := p.site().Open(ctx, page); err != nil {
		return err
	}
	return page.Send(ctx, "prepare", p.build)
}

// start runs the program in a loaded page.
func (p *program) start(ctx context.Context, page *executor.Page, args []string, reading func(path string)) error {
	p.site().Serve(page, reading)
	page.Begin("")
	return page.Send(ctx, "start", map[string]any{
		"build": p.build, "script": urlOf(p.name), "form": p.form, "global": p.global, "proxied": p.proxied, "asyncify": p.asyncify,
		"program": "./" + p.name, "args": append([]string{}, args...),
	})
}
