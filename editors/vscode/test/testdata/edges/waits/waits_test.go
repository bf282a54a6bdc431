//go:build js && wasm

package waits

import (
	"testing"
	"time"
)

func TestWaits(t *testing.T) {
	time.Sleep(time.Hour)
}

func TestWaitsItsTurn(t *testing.T) {}

func TestRenamedSoon(t *testing.T) {}
