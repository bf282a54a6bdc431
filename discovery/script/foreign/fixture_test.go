package foreign_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/tools/txtar"

	"footlight/discovery/project"
	"footlight/discovery/script/foreign"
)

const frameworks = `
-- node_modules/mocha/mocha.js --
-- node_modules/jasmine-core/lib/jasmine-core/jasmine.js --
`

// A folder is a project on disk. Its name has a space, and characters that mean something in a glob.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T, archive string) folder {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("Node is not installed")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"XDG_CACHE_HOME", "LocalAppData", "HOME"} {
		t.Setenv(name, filepath.Join(root, "cache"))
	}
	f := folder{t, filepath.Join(root, "my [app] (1)")}
	for _, file := range txtar.Parse([]byte(frameworks + archive)).Files {
		f.write(file.Name, string(file.Data))
	}
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) write(name, text string) {
	f.Helper()
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o750); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(f.path(name), []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
}

func glob(pattern string) []string {
	base, rest := doublestar.SplitPattern(pattern)
	files, _ := doublestar.Glob(os.DirFS(base), rest, doublestar.WithFilesOnly())
	for i, file := range files {
		files[i] = filepath.Join(base, file)
	}
	return files
}

func (f folder) read(config string) ([]foreign.Suite, error) {
	c, err := foreign.Load(f.Context(), f.path(config))
	if err != nil {
		return nil, err
	}
	return c.Suites(glob)
}

func (f folder) suites(config string) []foreign.Suite {
	f.Helper()
	suites, err := f.read(config)
	if err != nil {
		f.Fatal(err)
	}
	return suites
}

func (f folder) short(text string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(f.dir)+"/", "")
}

func (f folder) loads(page *project.Page) (lines []string) {
	for _, file := range page.Files {
		lines = append(lines, string(file.Loading)+" "+file.Path+file.URL+strings.TrimSpace(file.Text))
	}
	return lines
}

// equal compares values whose paths may be given from the folder.
func (f folder) equal(got, want any) {
	f.Helper()
	paths := cmp.Comparer(func(a, b string) bool { return f.short(a) == f.short(b) })
	if diff := cmp.Diff(want, got, paths, cmpopts.EquateEmpty()); diff != "" {
		f.Errorf("(-want +got)\n%s", diff)
	}
}

func (f folder) contains(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// karma is a Karma config with these settings, for Mocha unless they say otherwise.
func karma(settings string) string {
	return "-- karma.conf.js --\nmodule.exports = (config) => config.set({ frameworks: ['mocha'], " + settings + " })\n"
}
