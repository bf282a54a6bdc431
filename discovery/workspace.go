// Package discovery turns a workspace's files, unsaved buffers and compiled outputs into a tree of tests,
// and keeps the tree current.
//
// Finders read through Files, which notes what they looked at. A watcher's event, an edit or a coming
// run has some of that checked again, and if anything differs the finders make another pass.
package discovery

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"footlight/discovery/tree"
)

// Purpose is what a workspace is opened for.
type Purpose int

// The purposes. ForEditor claims only tests that are known to be for a browser, since nobody has asked for them.
// ForRun has Scan bring the projects' own builds up to date, as Refresh always does.
const (
	ForEditor Purpose = iota
	ForList
	ForRun
)

// Options say what a workspace holds.
type Options struct {
	// Folders are absolute, as the user spelled them.
	Folders []string
	// Finders make one finder for each language.
	Finders []func() Finder
	Purpose Purpose
	// Lister, if set, runs the outputs that cannot be listed otherwise.
	Lister Lister
	// Trusted allows the project's code and tools to be run.
	Trusted bool
	// Named are PATH[:LINE] arguments, read from the first folder. What they name is claimed even if it
	// is not meant for a browser or lies outside the folders, and nothing else is scanned.
	Named []string
	// Projects, if there are any, keep Resolve to the projects of these names.
	Projects []string
	// Notify, if set, is told what the user should know. It must not call the workspace.
	Notify func(text string)
}

// Workspace finds tests and follows their changes. It is safe for concurrent use.
type Workspace struct {
	tree    *tree.Tree
	notify  func(string)
	purpose Purpose
	// projects are Options.Projects.
	projects []string
	// scanned is closed after the first pass.
	scanned     chan struct{}
	markScanned func()
	// edited wakes Watch when there is input.
	edited chan struct{}
	chores *chores

	// mu guards the input, which callers leave without waiting for a pass.
	mu      sync.Mutex
	folders []string
	trusted bool
	edits   map[string][]byte // nil closes a buffer
	onSaved func(paths []string)

	// turn is a lock that can be awaited with a context. It guards the fields below.
	turn       chan struct{}
	files      *Files
	finders    []Finder
	last       Pass
	badConfigs []tree.ID
	// followed is nil until Follow is called.
	followed map[string]bool
}

// New returns a workspace with an empty tree. Scan or Watch fills it.
func New(options Options) *Workspace {
	w := &Workspace{
		tree: tree.New(), notify: options.Notify, purpose: options.Purpose, trusted: options.Trusted, files: newFiles(),
		scanned: make(chan struct{}), edited: make(chan struct{}, 1), turn: make(chan struct{}, 1),
		edits: map[string][]byte{}, chores: newChores(), projects: options.Projects,
	}
	w.last = Pass{Files: w.files, Tree: w.tree, Purpose: options.Purpose, chores: w.chores, builds: newBuilds(), outputs: &outputs{}, Lister: options.Lister}
	w.markScanned = sync.OnceFunc(func() { close(w.scanned) })
	if w.notify == nil {
		w.notify = func(string) {}
	}
	w.SetFolders(options.Folders)
	for _, newFinder := range options.Finders {
		finder := newFinder()
		w.finders = append(w.finders, finder)
		if reader, ok := finder.(OutputReader); ok {
			w.last.outputs.readers = append(w.last.outputs.readers, reader)
		}
	}
	for _, text := range options.Named {
		w.last.Names = append(w.last.Names, parseName(w.folders, text))
	}
	return w
}

// Tree returns the tests.
func (w *Workspace) Tree() *tree.Tree { return w.tree }

// Folders returns the workspace folders.
func (w *Workspace) Folders() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.folders)
}

// SetFolders replaces the workspace folders.
func (w *Workspace) SetFolders(folders []string) {
	w.input(func() {
		w.folders = nil
		for _, folder := range folders {
			w.folders = append(w.folders, filepath.Clean(folder))
		}
	})
}

// SetBuffer has the tree follow an unsaved buffer in place of its file.
func (w *Workspace) SetBuffer(path string, text []byte) {
	w.input(func() { w.edits[path] = append([]byte{}, text...) })
}

// CloseBuffer goes back to the file on the disk.
func (w *Workspace) CloseBuffer(path string) {
	w.input(func() { w.edits[path] = nil })
}

// Trust allows the project's code to be run, and returns when the tree has what was waiting for that.
func (w *Workspace) Trust(ctx context.Context) error {
	w.input(func() { w.trusted = true })
	if err := w.update(ctx, false, nil); err != nil {
		return err
	}
	return w.settle(ctx, false)
}

// Trusted reports whether the project's code may be run.
func (w *Workspace) Trusted() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.trusted
}

// OnSaved has Watch report the paths that change on the disk, once the tree has taken them in.
func (w *Workspace) OnSaved(report func(paths []string)) {
	w.input(func() { w.onSaved = report })
}

// Scan brings the whole tree up to date with the disk.
func (w *Workspace) Scan(ctx context.Context) error {
	return w.catchUp(ctx, w.files.doubtAll, w.purpose == ForRun, nil)
}

// Ready returns when the first scan is done and the edits given so far are in the tree.
func (w *Workspace) Ready(ctx context.Context) error {
	select {
	case <-w.scanned:
		return w.update(ctx, false, nil)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Refresh brings some nodes, or with none the whole tree, up to date with the disk, and runs their projects'
// own builds if they are due. A run calls it first, since the watcher may be behind.
func (w *Workspace) Refresh(ctx context.Context, include []tree.ID) error {
	return w.catchUp(ctx, func() {
		w.recheck(include)
		w.retry(include)
	}, true, include)
}

// catchUp takes in what check finds, and all the slow work that follows from it.
func (w *Workspace) catchUp(ctx context.Context, check func(), build bool, include []tree.ID) error {
	if err := w.update(ctx, true, check); err != nil {
		return err
	}
	if build {
		if err := w.build(ctx, include); err != nil {
			return err
		}
	}
	return w.settle(ctx, true)
}

// recheck checks the nodes' units and where their settings are, or everything if a node is not within a unit.
func (w *Workspace) recheck(ids []tree.ID) {
	if len(ids) == 0 {
		w.files.recheckAll()
	}
	dirs := map[string]bool{}
	for _, id := range ids {
		lineage := w.tree.Lineage(id)
		i := slices.IndexFunc(lineage, func(node tree.Node) bool { return node.Unit != nil })
		if i < 0 {
			w.files.recheckAll()
			return
		}
		unit := lineage[i].Unit
		w.files.recheckAlone(unit.Path)
		for _, path := range slices.Concat([]string{unit.Path, unit.Project.Dir}, w.last.needs[lineage[0].ID]) {
			for dir := range Upward(path) {
				dirs[dir] = true
			}
		}
	}
	for dir := range dirs {
		w.files.recheckShared(dir)
	}
}

func (w *Workspace) input(set func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	set()
	signal(w.edited)
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// acquire takes a lock that is a channel with room for one.
func acquire(ctx context.Context, lock chan<- struct{}) error {
	select {
	case lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *Workspace) endTurn() { <-w.turn }

// update takes in the input and whatever check finds, and makes a pass if anything has changed.
func (w *Workspace) update(ctx context.Context, wait bool, check func()) error {
	if err := acquire(ctx, w.turn); err != nil {
		return err
	}
	defer w.endTurn()
	pass := w.takeInput()
	if check != nil {
		check()
	}
	if len(w.files.changed) == 0 && !w.files.reshaped {
		return nil
	}
	pass.Changed, pass.Wait = slices.Sorted(maps.Keys(w.files.changed)), wait
	w.files.reshaped = pass.outputs.doubt(pass.Changed) || w.files.reshaped
	pass.Reshaped = w.files.reshaped
	if pass.Reshaped {
		w.reshape(pass)
		w.refollow()
		if err := pass.outputs.survey(ctx, pass); err != nil {
			return err
		}
	}
	for _, finder := range w.finders {
		if err := finder.Find(ctx, pass); err != nil {
			return err
		}
	}
	if pass.Reshaped {
		w.showBadConfigs(pass)
		pass.builds.show(pass)
	}
	w.files.changed, w.files.reshaped = map[string]bool{}, false
	if w.chores.takenIn() {
		w.markScanned()
	}
	return nil
}

func (w *Workspace) takeInput() *Pass {
	w.mu.Lock()
	folders, trusted, edits := w.folders, w.trusted, w.edits
	w.edits = map[string][]byte{}
	w.mu.Unlock()

	if w.chores.setWorked(false) {
		w.files.doubtAll()
	}
	for path, text := range edits {
		w.files.setBuffer(respell(folders, path), text)
	}
	for _, folder := range w.last.Folders {
		if !slices.Contains(folders, folder) {
			w.files.forget(folder)
		}
	}
	if trusted != w.last.Trusted || !slices.Equal(folders, w.last.Folders) {
		w.files.reshaped = true
	}
	w.last.Folders, w.last.Trusted = folders, trusted
	return &w.last
}

// reshape starts the walks and configs afresh. Every config is read, whether or not a finder has a use for it.
func (w *Workspace) reshape(pass *Pass) {
	w.files.walks, pass.configs, pass.needs = map[string][]string{}, configs{}, map[tree.ID][]string{}
	pass.retries = map[tree.ID]func(context.Context){}
	clear(pass.builds.projects)
	for _, name := range pass.Scope() {
		if !name.IsDir {
			pass.Config(filepath.Dir(name.Path))
			continue
		}
		for _, dir := range pass.Walk(name.Path) {
			pass.Config(dir)
		}
	}
}
