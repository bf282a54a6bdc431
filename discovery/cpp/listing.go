package cpp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"sync/atomic"

	"footlight/discovery"
	"footlight/discovery/cached"
	"footlight/discovery/cpp/emscripten"
	"footlight/discovery/project"
)

// digest stands for the content of all a program's files.
type digest [sha256.Size]byte

func digestOf(program *emscripten.Program) digest {
	h := sha256.New()
	for _, file := range program.Files {
		fmt.Fprintln(h, len(file.Content))
		h.Write(file.Content)
	}
	return digest(h.Sum(nil))
}

// listingKey is all that decides which tests a program lists.
type listingKey struct {
	program digest
	// setting is the project's arguments and environment.
	setting string
}

func keyOf(program digest, settings *project.Project) listingKey {
	return listingKey{program, fmt.Sprintf("%q %q", settings.Args, settings.Env)}
}

// listing is the tests of one version of a program. They are asked for between passes.
type listing struct {
	key listingKey
	// asked is set once the program has been given to the lister.
	asked bool
	// answer is nil until it has come.
	answer atomic.Pointer[answer]
}

type answer struct {
	tests []discovery.Listed
	err   error
	// overtaken says that the files were replaced before they could be listed.
	overtaken bool
}

// newListing has its answer at once if the same program was listed before, by any process.
func newListing(key listingKey) *listing {
	l := &listing{key: key}
	var tests []discovery.Listed
	if stored, err := os.ReadFile(l.cacheFile()); err == nil && json.Unmarshal(stored, &tests) == nil {
		l.answer.Store(&answer{tests: tests})
	}
	return l
}

// cacheFile is empty where there is no cache.
func (l *listing) cacheFile() string {
	path, _ := cached.Path("listings", l.key.program, l.key.setting)
	return path
}

// ask runs the program. What it lists counts only if its files were those of the key, before and after.
func (l *listing) ask(ctx context.Context, lister discovery.Lister, unit *project.Unit) {
	var a answer
	unchanged := func() bool {
		program, err := emscripten.Await(ctx, unit.Path)
		if err != nil {
			a.err = err
			return false
		}
		a.overtaken = digestOf(program) != l.key.program
		return !a.overtaken
	}
	if unchanged() {
		if a.tests, a.err = lister.List(ctx, unit); unchanged() && a.err == nil {
			stored, _ := json.Marshal(a.tests)             // it has only strings and numbers
			_ = os.WriteFile(l.cacheFile(), stored, 0o600) // an entry that is missing or torn only costs a listing
		}
	}
	if ctx.Err() == nil {
		l.answer.Store(&a)
	}
}
