package foreign

import (
	"os"
	"path/filepath"
	"slices"

	"footlight/discovery/project"
	"footlight/discovery/script/framework"
	"footlight/discovery/stamp"
)

const defaultWidth, defaultHeight = 414, 896

// DefaultVitest returns what Vitest does in browser mode, in a folder that has no config. The suite has no tests.
func DefaultVitest(dir string) (Suite, error) {
	found, err := framework.Vitest(dir)
	if err != nil {
		return Suite{}, err
	}
	p := vitestProject{
		Test: testSettings{Isolate: true}, Options: defaultOptions(dir, found.Major),
		Vite: viteSettings{
			Root: dir, Mode: "test", PublicDir: filepath.Join(dir, "public"), EnvPrefixes: []string{"VITE_"},
			Conditions: []string{"module", "browser", "development"}, InlineLimit: 4096,
		},
	}
	p.Test.Browser.Viewport = project.Viewport{Width: defaultWidth, Height: defaultHeight}
	p.Vite.Esbuild.JSX = "automatic"

	r := &reading{dir: dir}
	suite := p.suite(r)
	for _, name := range []string{".env", ".env.local", ".env.test", ".env.test.local"} {
		if stamp.Kind(filepath.Join(dir, name)) == "file" {
			suite.Page.Notices = append(suite.Page.Notices, name+" is read only where there is a Vitest config")
		}
	}
	return suite, r.err()
}

// defaultOptions are the parts of Vitest's serialized config that a page reads.
func defaultOptions(root string, major int) map[string]any {
	type object = map[string]any
	inCI := !slices.Contains([]string{"", "false"}, os.Getenv("CI"))
	update := "new"
	if inCI {
		update = "none"
	}
	return object{
		"root": filepath.ToSlash(root), "name": "", "mode": "test", "isolate": true, "allowOnly": !inCI, "strictTags": true,
		"testTimeout": 15000, "hookTimeout": 30000, "maxConcurrency": 5, "clearMocks": major >= 5, "taskTitleValueFormatTruncate": 40,
		"setupFiles": []any{}, "snapshotSerializers": []any{}, "tags": []any{},
		"defines": object{}, "expect": object{}, "provide": object{}, "coverage": object{}, "benchmark": object{},
		"api":             object{"allowExec": true, "allowWrite": true},
		"env":             object{"BASE_URL": "/", "MODE": "test", "DEV": true, "PROD": false},
		"experimental":    object{"importDurations": object{"limit": 0}},
		"fakeTimers":      object{"loopLimit": 10000, "shouldClearNativeTimers": true},
		"sequence":        object{"hooks": "stack"},
		"snapshotOptions": object{"updateSnapshot": update, "snapshotFormat": object{}},
		"browser": object{
			"name": "chromium", "headless": true, "trackUnhandledErrors": true, "trace": "off", "providerOptions": object{},
			"viewport":  object{"width": defaultWidth, "height": defaultHeight},
			"locators":  object{"testIdAttribute": "data-testid", "exact": major >= 5, "errorFormat": "all"},
			"traceView": object{"enabled": false},
		},
	}
}
