package spin

import (
	"testing"
	"time"
)

type wheel[T any] struct{ turns int }

//go:noinline
func (w *wheel[T]) spin() {
	for i := range 1_000_000 {
		w.turns += i % 7
	}
}

func TestSpin(t *testing.T) {
	var w wheel[int]
	for start := time.Now(); time.Since(start) < 200*time.Millisecond; {
		w.spin()
	}
}
