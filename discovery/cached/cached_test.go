package cached_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"footlight/discovery/cached"
)

func TestANewEntryRemovesThoseThatAreLongUnused(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	paths := map[string]string{}
	for _, key := range []string{"unused", "used", "young"} {
		path, err := cached.Path("kind", key)
		if err := errors.Join(err, os.MkdirAll(filepath.Join(path, "inner"), 0o700)); err != nil {
			t.Fatal(err)
		}
		paths[key] = path
	}
	old := time.Now().AddDate(0, -2, 0)
	if err := errors.Join(os.Chtimes(paths["unused"], old, old), os.Chtimes(paths["used"], old, old)); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"used", "new"} {
		if _, err := cached.Path("kind", key); err != nil {
			t.Fatal(err)
		}
	}
	for key, path := range paths {
		if _, err := os.Stat(path); (err == nil) != (key != "unused") {
			t.Errorf("the %s entry: %v", key, err)
		}
	}
}
