package stamp_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"footlight/discovery/stamp"
)

func TestFreshUntilAnInputChanges(t *testing.T) {
	write := func(name, content string) error { return os.WriteFile(name, []byte(content), 0o600) }
	then := time.Unix(1e9, 0)
	for name, c := range map[string]struct {
		change func() error
		fresh  bool
	}{
		"nothing":                   {func() error { return nil }, true},
		"saved again as it was":     {func() error { return errors.Join(write("new", "one"), os.Rename("new", "file")) }, true},
		"same size, time restored":  {func() error { return errors.Join(write("file", "two"), os.Chtimes("file", then, then)) }, false},
		"file removed":              {func() error { return os.Remove("file") }, false},
		"file added to the folder":  {func() error { return write(filepath.Join("folder", "added"), "") }, false},
		"missing file has appeared": {func() error { return write("missing", "") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := errors.Join(write("file", "one"), os.Chtimes("file", then, then), os.Mkdir("folder", 0o700)); err != nil {
				t.Fatal(err)
			}
			set := stamp.New("file", "folder", "missing")
			if err := c.change(); err != nil {
				t.Fatal(err)
			}
			if set.Fresh() != c.fresh {
				t.Errorf("fresh is %t", !c.fresh)
			}
		})
	}
}

func TestAFileWrittenDuringItsUseIsNeverFresh(t *testing.T) {
	path, began := filepath.Join(t.TempDir(), "file"), time.Now()
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	set := stamp.New()
	if set.AddRead(began, path); set.Fresh() {
		t.Error("it is fresh")
	}
}
