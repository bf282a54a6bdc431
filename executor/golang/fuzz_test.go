package golang

import (
	"strings"
	"testing"
)

// Tests decide what these parsers read, so no text may break them.
func FuzzTestOutput(f *testing.F) {
	for _, seed := range []string{
		"\x16--- FAIL: ExampleA (0.00s)\ngot:\na\nwant:\nb\n",
		"\x16=== RUN   TestA/b\n",
		"    a_test.go:3: \n\tError Trace:\ta_test.go:3\n\tError:\tNot equal: \n\t\texpected: 1\n\t\tactual  : 2\n",
		"panic: boom [recovered]\n\ngoroutine 7 [running]:\na.TestA(0x1)\n\t/a_test.go:3 +0x2\n",
		"# a\n./a.go:3:9: undefined: b\n\thave ()\n",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if frame, ok := parseFrame(text); ok {
			if !strings.HasPrefix(text, marker) || frame.verb == "" {
				t.Errorf("%q is taken for %+v", text, frame)
			}
			exampleFailure(frame.detail)
		}
		if death, ok := parseDeath(text); ok && len(death.goroutines) == 0 {
			t.Errorf("%q gives no stack", text)
		}
		if entry, ok := parseLogEntry(text); ok {
			entry.failure(newSources(dir, installation{}))
		}
		if len(compileFailures(text, dir)) == 0 {
			t.Errorf("a build that failed with %q has no failure", text)
		}
	})
}
