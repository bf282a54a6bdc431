package executor

import (
	"sync"
	"time"
)

// stopwatch adds up the time during which anyone holds it. It is safe for concurrent use.
type stopwatch struct {
	mu      sync.Mutex
	holders int
	since   time.Time
	total   time.Duration
}

func (s *stopwatch) add(holders int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catchUp()
	s.holders += holders
}

// take returns the time since it was last called.
func (s *stopwatch) take() (total time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catchUp()
	total, s.total = s.total, 0
	return total
}

func (s *stopwatch) catchUp() {
	now := time.Now()
	if s.holders > 0 {
		s.total += now.Sub(s.since)
	}
	s.since = now
}
