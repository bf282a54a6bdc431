package discovery_test

import (
	"context"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"footlight/discovery"
)

const oneTest = shopModule + "-- cart/a_test.go --\nJSTEST A\n"

func TestWatchFollowsFiles(t *testing.T) {
	f := newFixture(t, oneTest).watch()
	f.write("cart/a_test.go", "JSTEST Written")
	f.await("cart > TestWritten")

	for _, name := range []string{"Atomic", "Again"} {
		f.write("cart/.a_test.go.tmp", "JSTEST "+name)
		f.rename("cart/.a_test.go.tmp", "cart/a_test.go")
		f.await("cart > Test" + name)
	}

	f.write("cart/a_test.go", "//go:build js\n\npackage p\nfunc (")
	f.write("cart/b_test.go", "TEST B")
	f.await("cart > TestAgain", "cart > TestB")
	f.write("cart/view.go", usesJS)
	f.remove("cart/a_test.go")
	f.await("cart > TestB")
	f.write("cart/view.go", "package p\n")
	f.await()
}

func TestWatchFollowsFolders(t *testing.T) {
	f := newFixture(t, oneTest).watch()
	f.write("a/b/c/a_test.go", "JSTEST New")
	f.await("a/b/c > TestNew", "cart > TestA")

	f.rename("a", "z")
	f.await("cart > TestA", "z/b/c > TestNew")
	f.write("z/b/c/a_test.go", "JSTEST Moved")
	f.await("cart > TestA", "z/b/c > TestMoved")

	f.remove("z")
	f.write("z/b/c/a_test.go", "JSTEST Remade")
	f.await("cart > TestA", "z/b/c > TestRemade")
	f.write("z/b/c/a_test.go", "JSTEST StillWatched")
	f.await("cart > TestA", "z/b/c > TestStillWatched")

	f.write(".gitignore", "z\n")
	f.await("cart > TestA")
	f.write(".gitignore", "cart\n")
	f.await("z/b/c > TestStillWatched")
	f.write("z/go.mod", "module z\n")
	f.await("z > b/c > TestStillWatched")

	f.remove(".")
	f.await()
	f.write("back/a_test.go", "JSTEST A")
	f.await("my café > back > TestA")
}

func TestWatchThroughALink(t *testing.T) {
	f := newFixture(t, oneTest)
	f.must(os.Symlink(f.dir, f.path("../link")))
	f.open(discovery.Options{Folders: []string{"../link"}})
	f.start(f.Watch)
	f.write("cart/a_test.go", "JSTEST Saved")
	f.await("cart > TestSaved")
	f.SetBuffer(f.path("cart/a_test.go"), []byte(source("JSTEST Typed")))
	f.await("cart > TestTyped")
}

func TestDeletedFileLeavesThoughItsBufferIsOpen(t *testing.T) {
	f := newFixture(t, oneTest).watch()
	f.edit("cart/a_test.go", "JSTEST Typed")
	f.remove("cart/a_test.go")
	f.await()
}

func TestSavesAreReportedAfterTheTreeHasThem(t *testing.T) {
	f := newFixture(t, oneTest+"-- cart/testdata/page.html --\n").watch()
	seen := make(chan []string, 100)
	f.OnSaved(func(paths []string) {
		if slices.Contains(paths, f.path("cart/testdata/page.html")) {
			seen <- f.leaves()
		}
	})
	f.write("cart/a_test.go", "JSTEST B")
	f.write("cart/testdata/page.html", "<p>")
	select {
	case leaves := <-seen:
		equal(t, []string{"cart > TestB"}, leaves)
	case <-time.After(patience):
		t.Fatal("the save was not reported")
	}
}

func TestLostEventsAreMadeUpFor(t *testing.T) {
	errs := make(chan error)
	f := newFixture(t, oneTest).open(discovery.Options{})
	f.start(func(ctx context.Context) error { return f.WatchFaulty(ctx, nil, errs) })
	f.write("cart/a_test.go", "JSTEST B")
	f.write("till/a_test.go", "JSTEST C")
	errs <- fsnotify.ErrEventOverflow
	f.await("cart > TestB", "till > TestC")
}

func TestWatchLimitIsToldOnceAndWorkedAround(t *testing.T) {
	notices := make(chan string, 100)
	f := newFixture(t, oneTest).open(discovery.Options{Notify: func(text string) { notices <- text }})
	f.start(func(ctx context.Context) error { return f.WatchFaulty(ctx, syscall.ENOSPC, nil) })
	f.write("till/a_test.go", "JSTEST B")
	f.await("cart > TestA", "till > TestB")
	if len(notices) != 1 {
		t.Fatalf("got %d notices, want 1", len(notices))
	}
	contains(t, <-notices, "watch limit")
}
