package filebridge

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"footlight/executor/host"
)

// Every call that parses gets a reply with its id, on a bridge that may only read one folder.
func FuzzCall(f *testing.F) {
	for _, seed := range []string{
		`{"id":1,"call":"open","paths":["a.txt"],"numbers":[0,0]}`,
		`{"id":2,"call":"read","numbers":[3,1e30,null]}`,
		`{"id":3,"call":"write","numbers":[3,-1]}` + "\ntext",
		`{"id":4,"call":"rename","paths":["a.txt","b.txt"]}`,
		`{"id":5,"call":"readdir","paths":["."]}`,
	} {
		f.Add([]byte(seed))
	}
	dir := f.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.txt"), []byte("text"), 0o644); err != nil {
		f.Fatal(err)
	}
	roots := host.NewRoots(host.Root{Path: dir, Access: host.Read})
	f.Fuzz(func(t *testing.T, message []byte) {
		call, err := parse(message)
		// The fuzzer stays within its own folder, whatever the roots would say.
		for _, path := range call.Paths {
			if !filepath.IsLocal(path) {
				return
			}
		}
		if err != nil {
			return
		}
		bridge := New(roots, dir, nil, func(string, host.Access, error) {})
		defer bridge.Close()
		bridge.answer(&request{Call: "open", Paths: []string{"a.txt"}, Numbers: []*float64{new(float64)}})
		header, _, _ := bytes.Cut(bridge.answer(call), []byte("\n"))
		var got reply
		if err := json.Unmarshal(header, &got); err != nil || got.ID != call.ID {
			t.Errorf("%q is answered with %q", message, header)
		}
		if text, err := os.ReadFile(filepath.Join(dir, "a.txt")); string(text) != "text" {
			t.Errorf("%q has changed the file: %q, %v", message, text, err)
		}
	})
}
