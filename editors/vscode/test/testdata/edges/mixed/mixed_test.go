//go:build js && wasm

package mixed

import (
	"fmt"
	"strings"
	"testing"
)

func TestGrows(t *testing.T) {
	t.Run("written", func(t *testing.T) {})
	for _, name := range strings.Fields("computed") {
		t.Run(name, func(t *testing.T) {})
	}
}

func TestPanics(t *testing.T) {
	explode()
}

func TestSkips(t *testing.T) {
	t.Skip("not today")
}

func TestText(t *testing.T) {
	t.Run("$(bug) <b>", func(t *testing.T) {
		fmt.Println("first line\n\x1b[2Jsecond line")
	})
}
