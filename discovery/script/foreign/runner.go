package foreign

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/discovery/script/framework"
)

// A runner is a tool whose config can be read.
type runner struct {
	// name is how the evaluator knows it.
	name string
	// standard matches the names that it looks for by itself, and any those that a user may give its config.
	standard, any *regexp.Regexp
	settings      func() settings
	// loader finds the framework that loads the config, if the evaluator leaves that to one.
	loader func(dir string) (project.Framework, error)
	// below is the folder of a project that the runner looks in, if it is not the project's own.
	below string
}

// VitestRunner is the name that Runner gives for the configs of Vitest and Vite.
const VitestRunner = "vitest"

const anyEnd = `.*\.([cm]?[jt]s|json)$`

var runners = []runner{
	{
		name: "karma", settings: func() settings { return new(karmaSettings) },
		standard: regexp.MustCompile(`^karma\.conf(ig)?\.[cm]?[jt]s$`), any: regexp.MustCompile(`karma` + anyEnd),
	},
	{
		name: "web-test-runner", settings: func() settings { return new(webSettings) },
		standard: regexp.MustCompile(`^web-test-runner\.config\.[cm]?[jt]s$`), any: regexp.MustCompile(`web-test-runner` + anyEnd),
	},
	{
		name: "jasmine-browser", settings: func() settings { return new(jasmineSettings) }, below: "support",
		standard: regexp.MustCompile(`^jasmine-browser\.([cm]?js|json)$`), any: regexp.MustCompile(`jasmine-browser` + anyEnd),
	},
	{
		name: VitestRunner, settings: func() settings { return new(vitestSettings) }, loader: framework.Vitest,
		standard: regexp.MustCompile(`^vite(st)?\.config\.[cm]?[jt]s$`), any: regexp.MustCompile(`^vite(st)?\b.*\bconfig\b.*\.[cm]?[jt]s$`),
	},
}

// runnerOf returns the zero runner for a file that is named after none.
func runnerOf(path string) runner {
	name := strings.ToLower(filepath.Base(path))
	for _, r := range runners {
		if r.any.MatchString(name) {
			return r
		}
	}
	return runner{}
}

// IsConfig reports whether a file's name is one that a runner looks for.
func IsConfig(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(runners, func(r runner) bool { return r.standard.MatchString(name) })
}

// Runner returns the runner whose name is in that of a script or JSON file, or "".
func Runner(path string) string { return runnerOf(path).name }

// NeedsTrust reports whether a config is a program, which Load would run.
func NeedsTrust(path string) bool { return !strings.EqualFold(filepath.Ext(path), ".json") }

// Dir returns the folder of the project that a config belongs to, where its runner would be started.
func Dir(path string) string {
	dir := filepath.Dir(path)
	if strings.EqualFold(filepath.Base(dir), runnerOf(path).below) {
		return filepath.Dir(filepath.Dir(dir))
	}
	return dir
}

// prepare readies a request for the runner's way of loading a config.
func (r runner) prepare(req *request) (err error) {
	if r.loader != nil {
		_, err = r.loader(Dir(req.Config))
		return err
	}
	req.Compiled, err = compileTypeScript(req.Config)
	return err
}
