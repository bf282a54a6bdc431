package script

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/executor/host"
	"footlight/executor/script/vite"
)

// outsideURL begins the URL path of a file that no mount holds. The rest is the file's own path.
const outsideURL = host.Reserved + "file/"

// site is a project's files as its pages see them: which URL is which file, and which may be read.
type site struct {
	project project.Project
	page    *project.Page
	// actualDir is the project's folder without links, as esbuild spells it.
	actualDir string
	// debug puts the source maps, with the sources, into what is served.
	debug   bool
	loaders map[string]api.Loader
	roots   *host.Roots
	// granted has the files and packages outside the mounts that the project's own code or config refers to.
	granted sync.Map
	// assets has the files that were read or compiled for a page, for as long as they are fresh.
	assets sync.Map
	// measured keeps unused code in bundles, where it can be counted. layouts has the layout of each script that was.
	measured bool
	layouts  sync.Map
	// framework is nil unless it is packaged. runtimeMu has its runtime built once.
	framework packaged
	runtimeMu sync.Mutex
	servers   *vite.Servers
}

type cachedAsset struct {
	*asset
	inputs *stamp.Set
}

func (t *Toolchain) newSite(settings project.Project, debug bool) *site {
	s := &site{servers: &t.servers, project: settings, debug: debug, page: settings.Page, actualDir: settings.Dir, loaders: loadersOf(settings.Page.Bundling)}
	if actual, err := filepath.EvalSymlinks(settings.Dir); err == nil {
		s.actualDir = actual
	}
	s.framework = packagedOf(settings)
	var roots []host.Root
	for _, mount := range s.page.Mounts {
		roots = append(roots, host.Root{Path: mount.Path, Access: host.Read})
	}
	s.roots = host.NewRoots(roots...)
	return s
}

// respell turns a path that esbuild has followed through links into the one that the user knows.
func (s *site) respell(path string) string {
	actual, spelled := s.actualDir, s.project.Dir
	// The link may be any folder above the project, and then covers the project's neighbours too.
	for actual != spelled && filepath.Base(actual) == filepath.Base(spelled) {
		actual, spelled = filepath.Dir(actual), filepath.Dir(spelled)
	}
	if actual != spelled && discovery.Within(actual, path) {
		return filepath.Join(spelled, discovery.Rel(actual, path))
	}
	return path
}

// urlOf returns a file's URL path, escaped.
func (s *site) urlOf(file string) string {
	name := outsideURL + strings.TrimPrefix(filepath.ToSlash(file), "/")
	for _, mount := range s.page.Mounts {
		if discovery.Within(mount.Path, file) {
			name = path.Join(mount.URL, discovery.Rel(mount.Path, file))
			break
		}
	}
	return (&url.URL{Path: name}).EscapedPath()
}

// filesAt returns the files that a clean URL path may name, the likeliest first.
func (s *site) filesAt(name string) []string {
	if rest, ok := strings.CutPrefix(name, outsideURL); ok {
		if file := filepath.FromSlash(rest); filepath.IsAbs(file) {
			return []string{file}
		}
		return []string{filepath.FromSlash("/" + rest)}
	}
	var files []string
	for _, mount := range s.page.Mounts {
		if rest, ok := strings.CutPrefix(name, mount.URL); ok && (rest == "" || strings.HasSuffix(mount.URL, "/")) {
			files = append(files, filepath.Join(mount.Path, filepath.FromSlash(rest)))
		}
	}
	return files
}

func (s *site) grant(path string) {
	s.granted.Store(path, true)
}

// mayServe reports whether a page may read a file.
func (s *site) mayServe(file string) bool {
	if s.roots.Check(file, host.Read, true) == nil {
		return true
	}
	readableIn := func(root string) bool {
		return host.NewRoots(host.Root{Path: root, Access: host.Read}).Check(file, host.Read, true) == nil
	}
	// An installed package may be a link to anywhere.
	installed := packageRoot(file)
	if installed != "" && s.roots.Check(installed, host.Read, false) == nil && isPackage(installed) {
		return readableIn(installed)
	}
	_, isGranted := s.granted.Load(file)
	_, packageGranted := s.granted.Load(installed)
	return isGranted && !host.IsSecret(filepath.Base(file)) || packageGranted && readableIn(installed)
}

// cached returns what create gave for the key, for as long as the files that it stamped are the same.
func (s *site) cached(key string, create func(inputs *stamp.Set) (*asset, error)) (*asset, error) {
	if known, ok := s.assets.Load(key); ok && known.(cachedAsset).inputs.Fresh() {
		return known.(cachedAsset).asset, nil
	}
	inputs := stamp.New()
	made, err := create(inputs)
	if err == nil {
		made.inputs = inputs.Paths()
		s.assets.Store(key, cachedAsset{made, inputs})
	}
	return made, err
}

// read returns a script or stylesheet as it is on disk.
func (s *site) read(file string) (*asset, error) {
	return s.cached(file, func(inputs *stamp.Set) (*asset, error) {
		inputs.Add(file, file+".map")
		return readAsset(file)
	})
}

func isPackage(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "package.json"))
	return err == nil
}
