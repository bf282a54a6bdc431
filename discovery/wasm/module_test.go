package wasm_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"footlight/discovery/wasm"
)

func sized(content string) string { return string(byte(len(content))) + content }

// program is the outline of a module as Go's linker writes it, up to the sections that are optional.
func program(data string) string {
	return "\x00asm\x01\x00\x00\x00" +
		"\x02" + sized("\x01"+sized("gojs")+sized("debug")+"\x00\x00") +
		"\x03" + sized("\x02\x00\x00") +
		"\x0a" + sized("\x02"+sized("\x00\x0b")+sized("\x00\x0b")) +
		"\x0b" + sized(data)
}

func segment(address, content string) string {
	return "\x01\x00\x41" + address + "\x0b" + sized(content)
}

var (
	whole     = program(segment("\x08", "data"))
	producers = "\x00" + sized(sized("producers")+"\x01"+sized("language")+"\x01"+sized("Go")+sized("go1.21.3"))
)

func TestGoVersion(t *testing.T) {
	for data, want := range map[string]string{whole + producers: "go1.21.3", whole: ""} {
		if m, err := wasm.Parse([]byte(data)); err != nil || m.GoVersion() != want {
			t.Errorf("want %q, got %v, %v", want, m, err)
		}
	}
}

func TestEveryBeginningIsIncomplete(t *testing.T) {
	for n := range len(whole) {
		for _, data := range []string{whole[:n], whole[:n] + strings.Repeat("\x00", 200)} {
			if _, err := wasm.Parse([]byte(data)); !errors.Is(err, wasm.ErrIncomplete) {
				t.Errorf("%q: got %v", data, err)
			}
		}
	}
}

func TestGoProgramRefusesBadModules(t *testing.T) {
	const hugeLineTable = "\xf1\xff\xff\xff\x00\x00\x01\x08" + "\xff\xff\xff\x7f\x00\x00\x00\x00" + "\x01\x00\x00\x00\x00\x00\x00\x00"
	for data, want := range map[string]string{
		whole:                                   "not built by Go",
		program(segment("\x08", hugeLineTable)): "not built by Go",
		program(segment("\xff\xff\xff\xff\x07", "x")): "more than 1024 MiB",
		program("\x01\x01"):                           "data section is malformed",
	} {
		m, err := wasm.Parse([]byte(data))
		if err == nil {
			_, err = m.GoProgram()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", data, want, err)
		}
	}
}

func TestAwait(t *testing.T) {
	write := func(t *testing.T, path, data string) {
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Error(err)
		}
	}
	for name, tc := range map[string]struct {
		start     string
		meanwhile func(t *testing.T, path string, cancel func())
		want      string
	}{
		"finished":  {whole[:20], func(t *testing.T, path string, _ func()) { write(t, path, whole) }, ""},
		"abandoned": {whole[:20], func(*testing.T, string, func()) {}, "stopped growing at 20 bytes"},
		"cancelled": {"", func(_ *testing.T, _ string, cancel func()) { cancel() }, "context canceled"},
		"not wasm":  {"\x7fELF", func(*testing.T, string, func()) {}, "not a WebAssembly module"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "a.wasm")
				write(t, path, tc.start)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				done := make(chan error)
				go func() {
					_, err := wasm.Await(ctx, path)
					done <- err
				}()
				synctest.Wait()
				tc.meanwhile(t, path, cancel)
				if err := <-done; (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
					t.Errorf("want %q, got %v", tc.want, err)
				}
			})
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(whole + producers))
	f.Add([]byte(program(segment("\x08", "\xf1\xff\xff\xff\x00\x00\x01\x08\x02"+strings.Repeat("\x00", 80)))))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := wasm.Parse(data)
		if err != nil {
			return
		}
		if version := m.GoVersion(); !strings.Contains(string(data), version) {
			t.Errorf("the version %q is not in the module", version)
		}
		if p, err := m.GoProgram(); err == nil && p.Functions[len(p.Functions)-1].End > len(data) {
			t.Error("a function ends after the module")
		}
	})
}
