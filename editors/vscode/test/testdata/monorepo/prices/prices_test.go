//go:build js

package prices

import (
	"syscall/js"
	"testing"
)

func TestRounds(t *testing.T) {
	if got := js.Global().Get("Math").Call("round", 4.5).Int(); got != 5 {
		t.Errorf("got %d", got)
	}
}
