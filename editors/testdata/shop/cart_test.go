//go:build js && wasm

package shop

import (
	"syscall/js"
	"testing"
)

func TestDocument(t *testing.T) {
	if js.Global().Get("document").IsUndefined() {
		t.Error("there is no document")
	}
}

func TestTotal(t *testing.T) {
	t.Log("adding up")
	if total := 1 + 2; total != 4 {
		t.Errorf("the total is %d", total)
	}
}
