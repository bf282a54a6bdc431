package cargo

import (
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
)

// Manifests reads each Cargo.toml once.
type Manifests struct {
	files   *discovery.Files
	byDir   map[string]*Manifest
	members map[*Manifest][]*Manifest
}

// NewManifests starts a reading of the disk as it is now.
func NewManifests(files *discovery.Files) *Manifests {
	return &Manifests{files: files, byDir: map[string]*Manifest{}, members: map[*Manifest][]*Manifest{}}
}

// In returns a folder's manifest, or nil.
func (ms *Manifests) In(dir string) *Manifest {
	m, known := ms.byDir[dir]
	if path := filepath.Join(dir, ManifestFile); !known && ms.files.Has(path) {
		text, err := ms.files.ReadSaved(path)
		if m = parseManifest(dir, text); err != nil {
			m.Fault = &Fault{Line: 1, Message: err.Error()}
		}
	}
	ms.byDir[dir] = m
	return m
}

// Nearest returns the manifest at or above a folder, or nil.
func (ms *Manifests) Nearest(dir string) *Manifest {
	for above := range discovery.Upward(dir) {
		if m := ms.In(above); m != nil {
			return m
		}
	}
	return nil
}

// Enclosing returns the manifest of the workspace that a package lies in or names, or else the package's own.
func (ms *Manifests) Enclosing(m *Manifest) *Manifest {
	for dir := range discovery.Upward(project.Abs(m.Dir, m.file.Package.Workspace)) {
		if root := ms.In(dir); root != nil && root.file.Workspace != nil {
			return root
		}
	}
	return m
}

// Root returns the manifest of the workspace that a package is built in, which may be its own.
func (ms *Manifests) Root(m *Manifest) *Manifest {
	if root := ms.Enclosing(m); slices.Contains(ms.Members(root), m) {
		return root
	}
	return m
}

// Members returns the packages of a workspace, its root first. Those that members depend on by a path inside it count.
func (ms *Manifests) Members(root *Manifest) []*Manifest {
	if root.file.Workspace == nil {
		return []*Manifest{root}
	}
	if members, known := ms.members[root]; known {
		return members
	}
	var members []*Manifest
	met := map[string]bool{}
	var add func(dir string)
	add = func(dir string) {
		if met[dir] || root.excludes(dir) || ms.In(dir) == nil {
			return
		}
		met[dir], members = true, append(members, ms.In(dir))
		for d := range ms.In(dir).dependencies(root) {
			if discovery.Within(root.Dir, d.dir) {
				add(d.dir)
			}
		}
	}
	add(root.Dir)
	for _, glob := range root.file.Workspace.Members {
		for _, path := range ms.files.Glob(root.Dir, filepath.ToSlash(filepath.Join(glob, ManifestFile))) {
			add(filepath.Dir(path))
		}
	}
	slices.SortFunc(members[1:], func(a, b *Manifest) int { return strings.Compare(a.Dir, b.Dir) })
	ms.members[root] = members
	return members
}

// excludes reports whether a workspace leaves a folder out. A member that is named without a glob stays.
func (m *Manifest) excludes(dir string) bool {
	holds := func(path string) bool { return discovery.Within(project.Abs(m.Dir, path), dir) }
	return dir != m.Dir && slices.ContainsFunc(m.file.Workspace.Exclude, holds) && !slices.ContainsFunc(m.file.Workspace.Members, holds)
}

// UsesTestCrate reports whether a package depends on TestCrate, under any name.
func (ms *Manifests) UsesTestCrate(m *Manifest) bool {
	for d := range m.dependencies(ms.Enclosing(m)) {
		if d.name == TestCrate {
			return m.Name != ""
		}
	}
	return false
}
