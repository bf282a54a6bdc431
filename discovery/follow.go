package discovery

import "context"

// Follow has Watch report saves in all the workspace, whatever is named, and in some more folders:
// tests also take files from folders that git ignores, and from outside.
func (w *Workspace) Follow(ctx context.Context, dirs []string) error {
	return w.update(ctx, false, func() {
		if w.followed == nil {
			w.followed = map[string]bool{}
			w.refollow()
		}
		for _, dir := range dirs {
			w.followed[dir] = true
			w.files.List(dir)
		}
	})
}

// refollow follows each reshaping, since a folder that was made, or made again, has no watch.
func (w *Workspace) refollow() {
	if w.followed == nil {
		return
	}
	for _, folder := range w.last.Folders {
		w.files.Walk(folder)
	}
	for dir := range w.followed {
		w.files.List(dir)
	}
}

// Rebuild runs the projects' own builds that are due.
func (w *Workspace) Rebuild(ctx context.Context) error {
	return w.build(ctx, nil)
}
