package script

import (
	"context"
	"fmt"
	"net/url"
	"sync"

	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/host"
	"footlight/results"
)

// program is one page's document and all that it loads.
type program struct {
	site    *site
	files   []project.File
	bundle  *bundle
	offline bool
	debug   bool
	// broken has the test files of a shared page that were left out of the bundle, and why.
	broken map[string][]results.Failure

	// fixed has the files that the document names, by a URL that changes with their content.
	fixed        map[string]*asset
	frameworkURL string
	// body is the HTML that loads the files.
	body string
	// order has the paths of its scripts, as they run.
	order  []string
	inputs []string
	// served has the scripts that pages have asked for by a plain URL, to trace stacks through.
	served sync.Map
	// links has the bundled files that are symbolic links, by their targets.
	links map[string]string
}

func newProgram(ctx context.Context, s *site, job executor.Job, files []project.File, bundled *bundle, broken map[string][]results.Failure) (executor.Program, error) {
	p := &program{site: s, files: files, bundle: bundled, offline: job.Offline, debug: job.Debug, broken: broken, fixed: map[string]*asset{}, inputs: []string{}}
	if bundled != nil {
		p.inputs, p.links = bundled.inputs, s.linksAmong(bundledPaths(files))
	}
	var err error
	if p.frameworkURL, err = p.fixFramework(ctx); err != nil {
		return nil, err
	}
	if p.body, err = p.loadFiles(); err != nil {
		return nil, err
	}
	return p, nil
}

// fix takes a file's content as it is now, and returns its URL.
func (p *program) fix(file project.File, extension string) (string, error) {
	switch {
	case file.URL != "":
		return file.URL, nil
	case file.Path == "":
		text := newAsset(extension, []byte(file.Text))
		url := host.Reserved + text.version + extension
		p.fixed[url] = text
		return url, nil
	}
	read, err := p.site.read(file.Path)
	if err != nil {
		return "", fmt.Errorf("reading a file of the test page: %w", err)
	}
	served := *read
	served.mediaType = host.MediaType(extension)
	url := p.site.urlOf(file.Path) + "?" + read.version
	p.fixed[url], p.inputs = &served, append(p.inputs, file.Path)
	return url, nil
}

func (p *program) fixedAsset(address string) *asset {
	if found := p.fixed[address]; found != nil || p.bundle == nil {
		return found
	}
	// Chunks and assets are named after users' files. What cannot be unescaped names none of them.
	name, _ := url.PathUnescape(address)
	return p.bundle.assets[name]
}

func (p *program) bridgeURL() string {
	return host.Reserved + string(p.site.page.Framework.Name) + ".js"
}

// Inputs is nil for a program that lacks a broken file, since what would mend that is not known, and for one
// that files alone do not decide.
func (p *program) Inputs() []string {
	if len(p.broken) > 0 || p.bundle != nil && p.bundle.unrepeatable {
		return nil
	}
	return p.inputs
}

func (p *program) Size() int {
	if p.bundle == nil {
		return len(p.body)
	}
	return p.bundle.size
}

func (p *program) serve(page *executor.Page, attempt *executor.Attempt) {
	page.Serve(server{p, []byte(page.Script(string(p.site.page.Framework.Name))), attempt})
}

// Load has the page load the framework and its bridge.
func (p *program) Load(ctx context.Context, page *executor.Page) error {
	p.serve(page, nil)
	head, _ := p.document()
	return page.Open(ctx, executor.Document{
		Path: p.site.documentPath(), Head: head, Headers: p.site.page.Headers, Viewport: p.site.page.Viewport, Device: p.site.page.Device,
	})
}
