package userbuild_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery/tree"
	"footlight/discovery/userbuild"
)

func TestComplaints(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "my src", "a.cpp")
	if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("\n\"é\" x\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	want := []userbuild.Complaint{{Location: tree.Location{Path: path, Line: 2, Column: 4}, Message: "no x"}}
	for _, output := range []string{
		"my src/a.cpp:1:1: warning: odd\nmy src/a.cpp:2:6: error: no x\r\ngone.cpp:1:1: error: lost\nem++: error: it failed",
		"\x1b[1m" + path + ":2:6: \x1b[0;1;31mfatal error: \x1b[0mno x\n" + path + ":2:6: error: no x",
		"../my src/a.cpp:2:6: error: no x",
		"make: Entering directory '" + filepath.Dir(path) + "'\na.cpp:2:6: error: no x",
	} {
		if diff := cmp.Diff(want, userbuild.Complaints(output, dir)); diff != "" {
			t.Errorf("%q: (-want +got)\n%s", output, diff)
		}
	}
}
