package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"footlight/cmd/footlight/internal/scripttest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"footlight": main, "go_js_wasm_exec": main})
}

// TestScript runs the scenarios of testdata/script. Package scripttest describes their commands.
func TestScript(t *testing.T) {
	scripttest.Run(t, "testdata/script")
}
