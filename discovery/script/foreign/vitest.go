package foreign

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/script/framework"
)

// vitestSettings are what evaluator/vitest.ts writes.
type vitestSettings struct {
	Projects []vitestProject
}

// A vitestProject is a project, or one browser instance of it. Instances of one project have the same Owner.
type vitestProject struct {
	Owner             int
	Label, ConfigFile string
	Test              testSettings
	Options           map[string]any
	Vite              viteSettings
}

type testSettings struct {
	Name, Dir                        string
	Include, Exclude, IncludeSource  []string
	SetupFiles, GlobalSetup          []string
	DangerouslyIgnoreUnhandledErrors bool
	Serial, Isolate                  bool
	Browser                          struct {
		Enabled              bool
		Name, TesterHTMLPath string
		Viewport             project.Viewport
		Commands, Args       []string
		Context              map[string]any
	}
	Unfollowed map[string]any
}

func (s *vitestSettings) suites(r *reading) []Suite {
	var suites []Suite
	for i, p := range s.Projects {
		if p.Owner != i {
			continue
		}
		instances := slices.DeleteFunc(slices.Clone(s.Projects), func(other vitestProject) bool { return other.Owner != i })
		own := r.part()
		suite := chooseInstance(own, instances).suite(own)
		suite.Page.Notices, r.failures = own.notices, append(r.failures, own.failures...)
		if len(s.Projects) > len(instances) {
			suite.Name = p.Label
		}
		suites = append(suites, suite)
	}
	return suites
}

// chooseInstance returns the first that is Chromium, or else the first.
func chooseInstance(r *reading, instances []vitestProject) vitestProject {
	at := slices.IndexFunc(instances, func(p vitestProject) bool {
		return !p.Test.Browser.Enabled || slices.Contains([]string{"chromium", "chrome", "edge"}, p.Test.Browser.Name)
	})
	chosen := instances[max(at, 0)]
	if at < 0 {
		r.notice("the instance %s runs in Chromium", chosen.Test.Name)
	}
	var others []string
	for _, other := range instances {
		if other.Test.Name != chosen.Test.Name {
			others = append(others, other.Test.Name)
		}
	}
	if len(others) > 0 {
		r.notice("only the instance %s runs, and not %s", chosen.Test.Name, strings.Join(others, ", "))
	}
	return chosen
}

func (p vitestProject) suite(r *reading) Suite {
	test, root := p.Test, r.spell(p.Vite.Root)
	page := &project.Page{
		Shared: !test.Isolate, Tests: project.Bundled, Path: "/", Mounts: []project.Mount{{URL: "/", Path: root}},
		Viewport: test.Browser.Viewport, IgnoreUncaught: test.DangerouslyIgnoreUnhandledErrors,
		Vite: &project.Vite{Config: r.config, Member: r.spell(p.ConfigFile), Root: root, Project: test.Name, GlobalSetup: test.GlobalSetup, Commands: test.Browser.Commands},
	}
	options := maps.Clone(p.Options)
	env, _ := options["env"].(map[string]any)
	env = withInherited(env, p.Vite.EnvPrefixes)
	options["env"] = env
	p.Vite.apply(r, page, env)

	var err error
	if page.Framework, err = framework.Vitest(r.dir); err != nil {
		r.fail("%w", err)
	}
	page.Framework.Options = json.RawMessage(toJSON(options))
	for _, file := range test.SetupFiles {
		page.Files = append(page.Files, project.File{Loading: project.Bundled, Path: r.spell(file)})
	}
	page.Before, page.After = testerBefore, testerAfter
	if test.Browser.TesterHTMLPath != "" {
		page.Before, page.After = SplitAtBodyEnd(r.text(resolve(root, r.spell(test.Browser.TesterHTMLPath))))
	}
	r.ignore(test.Unfollowed)
	page.Device = device(r, test.Browser.Context)
	flags := browserFlags(test.Browser.Args)
	if page.Device.Touch {
		flags = append(flags, "--touch-events=enabled") // any flag gives it a browser of its own
	}
	return Suite{
		Page: page, Tests: test.files(r, root), BrowserFlags: flags, Serial: test.Serial,
		OnlyTests: true, Alias: p.Label, ForNode: !test.Browser.Enabled, Member: r.spell(p.ConfigFile),
	}
}

// The document that Vitest gives a test file.
const (
	testerBefore = `<!doctype html><html lang="en"><head><meta charset="UTF-8">` +
		`<meta name="viewport" content="width=device-width, initial-scale=1.0"><title>Vitest Browser Tester</title>` +
		`<style>html{padding:0;margin:0}body{padding:0;margin:0;min-height:100vh}</style></head><body>`
	testerAfter = `</body></html>`
)

func (t testSettings) files(r *reading, root string) []string {
	dir := resolve(root, r.spell(cmp.Or(t.Dir, ".")))
	files := t.matching(r, dir, t.Include)
	for _, file := range t.matching(r, dir, t.IncludeSource) {
		if strings.Contains(r.text(file), "import.meta.vitest") {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// matching reads globs as tinyglobby does: wildcards match dots, and a folder that is left out takes its files along.
func (t testSettings) matching(r *reading, dir string, globs []string) []string {
	dotted := func(glob string) pattern {
		p := newPattern(dir, r.spell(glob))
		p.dots = true
		return p
	}
	var files []string
	unwanted := slices.DeleteFunc(slices.Clone(t.Exclude), func(glob string) bool { return strings.HasPrefix(glob, "!") })
	for _, glob := range globs {
		if rest, negated := strings.CutPrefix(glob, "!"); negated && !strings.HasPrefix(rest, "(") {
			unwanted = append(unwanted, rest)
		} else {
			files = append(files, dotted(glob).files(r.glob)...)
		}
	}
	var excluded []pattern
	for _, glob := range unwanted {
		excluded = append(excluded, dotted(glob), dotted(glob+"/**"))
	}
	return slices.DeleteFunc(files, func(file string) bool { return matchesAny(excluded, file) })
}

// withInherited adds the variables that Vite hands from the environment to the page.
func withInherited(env map[string]any, prefixes []string) map[string]any {
	all := map[string]any{}
	for _, variable := range variablesWith(prefixes) {
		name, value, _ := strings.Cut(variable, "=")
		all[name] = value
	}
	maps.Copy(all, env)
	return all
}

// variablesWith returns NAME=VALUE for each variable of the environment that has one of the prefixes, in order.
func variablesWith(prefixes []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(os.Environ())), func(variable string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// device takes what it can of the options of Playwright's browser context.
func device(r *reading, context map[string]any) project.Device {
	// Playwright hides scroll bars in a headless browser.
	d := project.Device{NoScrollbars: true}
	followed := map[string]any{
		"hasTouch": &d.Touch, "deviceScaleFactor": &d.Scale, "locale": &d.Locale, "timezoneId": &d.Timezone, "userAgent": &d.UserAgent,
		"colorScheme": &d.ColorScheme, "reducedMotion": &d.ReducedMotion, "contrast": &d.Contrast, "forcedColors": &d.ForcedColors,
		// Vitest sets it by an option of its own.
		"viewport": new(any),
	}
	rest := map[string]any{}
	for name, value := range context {
		if followed[name] == nil || json.Unmarshal([]byte(toJSON(value)), followed[name]) != nil {
			rest["contextOptions."+name] = value
		}
	}
	r.ignore(rest)
	return d
}

// spell gives a path that Node has made real as it is reached from the config's folder.
func (r *reading) spell(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	if target, err := filepath.EvalSymlinks(r.dir); err == nil {
		if rel, inside := urlPath(target, path); inside {
			return filepath.Join(r.dir, rel)
		}
	}
	return filepath.Clean(path)
}
