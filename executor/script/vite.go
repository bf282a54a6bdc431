package script

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/script/vite"
	"footlight/testpage"
)

// Vite returns the processes of users' own Vite.
func (t *Toolchain) Vite() *vite.Servers { return &t.servers }

// Prepare runs what a project has Node do before its tests.
func (t *Toolchain) Prepare(ctx context.Context, settings *project.Project, log func(string)) (executor.Preparation, error) {
	if settings.Page == nil || settings.Page.Vite == nil {
		return executor.Preparation{}, nil
	}
	return t.servers.SetUp(ctx, settings.Page.Vite, log)
}

// Rest ends the processes that were kept warm.
func (t *Toolchain) Rest() { t.servers.Rest() }

// Close does so for good.
func (t *Toolchain) Close() { t.servers.Close() }

// Serve lets pages read a file that a module refers to, and returns its URL path.
func (s *site) Serve(file string) string {
	file = s.respell(file)
	s.grant(file)
	return s.urlOf(file)
}

// Amend gives a module its URL, and what its framework adds.
func (s *site) Amend(path, code string) string {
	path = s.respell(path)
	code = string(s.declareURL(path, []byte(code)))
	if s.framework != nil {
		code = s.framework.Amend(path, code)
	}
	return code
}

// isComponent tells the sources that a plug-in makes a script of.
func (s *site) isComponent(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return s.page.Vite != nil && len(s.page.Vite.Plugins) > 0 && (extension == ".vue" || extension == ".svelte")
}

// moduleRules is how one build resolves and loads a project's modules.
type moduleRules struct {
	plugins []api.Plugin
	// vite is nil for a project that is not written for it.
	vite *vite.Build
}

// moduleRules returns the rules for a build, which the caller closes. Under Vite, each script goes through
// the user's plug-ins, and then gets its URL. A framework's plug-in that wraps these sees it after both.
func (s *site) moduleRules(ctx context.Context) moduleRules {
	if s.page.Vite == nil {
		return moduleRules{plugins: []api.Plugin{s.resolvePlugin(), s.loadPlugin()}}
	}
	build := s.servers.NewBuild(ctx, s.page.Vite, s)
	return moduleRules{plugins: []api.Plugin{s.resolvePlugin(), build.Plugin(), s.loadPlugin()}, vite: build}
}

func (r moduleRules) close() {
	if r.vite != nil {
		r.vite.Close()
	}
}

// inputsUnder is inputsOf with what Vite's rules have read. It also reports whether files alone decide what the build gives.
func (s *site) inputsUnder(rules moduleRules, graph importGraph, entries ...string) ([]string, bool) {
	if rules.vite == nil {
		return s.inputsOf(graph, entries...), true
	}
	common, repeatable := rules.vite.Common()
	graph.madeFrom = rules.vite.Inputs
	inputs := s.inputsOf(graph, entries...)
	for _, path := range common {
		inputs = append(inputs, s.respell(path))
	}
	return inputs, repeatable
}

// prelude returns the HTML that gives a page its import.meta.env, and what was prepared for this run.
func (p *program) prelude(job executor.Job) string {
	if p.site.page.Vite == nil {
		return ""
	}
	// Both were read as JSON. Marshalling makes them safe inside a script element.
	env, _ := json.Marshal(p.site.page.Vite.Env)
	prepared, _ := json.Marshal(job.Prepared)
	return inlineScript(fmt.Sprintf(`Object.assign(%s ??= {}, %s); %s("prepared", %s)`, vite.Env, env, testpage.Receiver, prepared))
}
