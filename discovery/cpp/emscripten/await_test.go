package emscripten

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const (
	glue   = `"Aborted("; WebAssembly.instantiate("t.wasm"); load("t.data", {remote_package_size:3});`
	module = "\x00asm\x01\x00\x00\x00\x03\x01\x00\x0a\x01\x00\x00\x13\x12--gtest_list_tests"
)

func TestAProgramIsAwaitedUntilAllItsFilesAgree(t *testing.T) {
	whole := map[string]string{"t.js": glue, "t.wasm": module, "t.data": "abc"}
	for name, tc := range map[string]struct{ early, fault string }{
		"t.js":   {glue[:len(glue)-5], "the script is incomplete"},
		"t.wasm": {module[:10], "t.wasm: the WebAssembly module is incomplete"},
		"t.data": {"older", "t.data is not of the size"},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			write := func(name, text string) {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			for name, text := range whole {
				write(name, text)
			}
			write(name, tc.early)
			if _, err := Await(t.Context(), filepath.Join(dir, "t.js")); err == nil || !strings.Contains(err.Error(), tc.fault) {
				t.Errorf("want %q, got %v", tc.fault, err)
			}

			done := make(chan error)
			go func() {
				p, err := Await(t.Context(), filepath.Join(dir, "t.js"))
				if err == nil && len(p.Files) != len(whole) {
					err = errors.New("a file is missing")
				}
				done <- err
			}()
			synctest.Wait()
			write(name, whole[name])
			if err := <-done; err != nil {
				t.Errorf("after %s was finished: %v", name, err)
			}
		})
	}
}

func TestFilesWrittenFarApartWaitForTheRest(t *testing.T) {
	now := time.Now()
	for name, tc := range map[string]struct {
		scriptAge, moduleAge time.Duration
		waits                bool
	}{
		"linked":              {0, 2 * time.Second, false},
		"copied":              {time.Millisecond, 0, false},
		"in mid-link":         {time.Minute, 4 * time.Second, true},
		"script copied first": {0, time.Minute, true},
		"long at rest":        {time.Hour, time.Minute, false},
	} {
		if left := patienceFor([]time.Time{now.Add(-tc.scriptAge), now.Add(-tc.moduleAge)}, now); (left > 0) != tc.waits {
			t.Errorf("%s: it waits %v", name, left)
		}
	}
}
