package results

import "footlight/discovery/tree"

// AllowRetry makes a bad result of a unit's test provisional, until Retry.
func (l *Ledger) AllowRetry(unit tree.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.live(unit); e != nil {
		e.retries = true
	}
}

// Retry makes a unit's tests with a provisional result pending again, and reports whether there were any.
func (l *Ledger) Retry(unit tree.ID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.live(unit)
	return e != nil && l.reopen(e)
}

func (l *Ledger) reopen(top *entry) (reopened bool) {
	top.each(func(e *entry) {
		e.retries = false
		if e.retried {
			reopened = true
			e.attempt++
			// It stays started, so that it gets a last result even if it never runs again.
			e.retried, e.settled, e.badChild, e.restarts = false, false, false, true
		}
	})
	return reopened
}
