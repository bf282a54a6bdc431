package discovery

import (
	"context"

	"github.com/fsnotify/fsnotify"
)

// WatchFaulty is Watch on a system that gives no events, answers each watch with refusal, and reports errs.
func (w *Workspace) WatchFaulty(ctx context.Context, refusal error, errs <-chan error) error {
	return w.follow(ctx, noWatcher{refusal}, make(chan fsnotify.Event), errs)
}
