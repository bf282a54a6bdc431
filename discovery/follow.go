package discovery

import "context"

// Follow has Watch report saves in all the workspace, whatever is named, and in some more folders:
// tests also take files from folders that git ignores, and from outside.
func (w *Workspace) Follow(ctx context.Context, dirs []string) error {
	return w.update(ctx, false, func() {
		for _, folder := range w.last.Folders {
			w.files.Walk(folder)
		}
		for _, dir := range dirs {
			w.files.List(dir)
		}
	})
}

// Rebuild runs the projects' own builds that are due.
func (w *Workspace) Rebuild(ctx context.Context) error {
	return w.build(ctx, nil)
}
