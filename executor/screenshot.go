package executor

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"footlight/discovery/tree"
)

const (
	// maxScreenshots bounds what pictures add to a run in which everything fails.
	maxScreenshots = 50
	// A page that has paused for its picture gets long to draw. One that has timed out may be in a loop, and never will.
	pausedPatience = 5 * time.Second
	stuckPatience  = 300 * time.Millisecond
)

// camera takes a run's screenshots.
type camera struct {
	// dir is empty if none are wanted.
	dir   string
	taken atomic.Int64
}

// Photographs reports whether the page should pause at a failure, for Photograph.
func (a *Attempt) Photographs() bool {
	return a.camera.dir != "" && a.camera.taken.Load() <= maxScreenshots
}

// Photograph takes a picture of the page for the result that a test or suite is about to get.
func (a *Attempt) Photograph(ctx context.Context, id tree.ID) {
	a.photograph(ctx, id, pausedPatience)
}

func (a *Attempt) photograph(ctx context.Context, id tree.ID, patience time.Duration) {
	if !a.Photographs() || a.screenshots[id] != "" {
		return
	}
	if a.camera.taken.Add(1) > maxScreenshots {
		a.Notice(fmt.Sprintf("Only the first %d failures have a screenshot.", maxScreenshots))
		return
	}
	began := time.Now()
	defer func() { a.progress = a.progress.Add(time.Since(began)) }() // that time is not the test's
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	picture, err := a.picture(ctx)
	if err != nil {
		return
	}
	// A name of its own, since viewers keep showing what they have cached under an old one.
	path := filepath.Join(a.camera.dir, strings.ToLower(rand.Text()[:12])+".png")
	if err = os.MkdirAll(a.camera.dir, 0o700); err == nil {
		err = os.WriteFile(path, picture, 0o600)
	}
	if err != nil {
		a.Notice(fmt.Sprintf("Screenshots cannot be saved in %s.", a.camera.dir))
		return
	}
	a.screenshots[id] = path
}

func (a *Attempt) picture(ctx context.Context) ([]byte, error) {
	for _, service := range a.services.used {
		if photographer, ok := service.(Photographer); ok {
			if picture, err := photographer.Photograph(ctx, a); picture != nil || err != nil {
				return picture, err
			}
		}
	}
	return a.Page.tab.Screenshot(ctx)
}
