package tester

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"footlight/discovery/project"
)

var errHung = errors.New("it was killed, because a test gave up on an action that it had not finished")

// pool has one current process of each program, which all pages share. One that is replaced serves
// those who hold it until they let go.
type pool struct {
	processes    sync.WaitGroup
	lastInstance atomic.Int64

	mu      sync.Mutex
	current map[string]*member
}

type member struct {
	*program
	key     string
	holders int
	// warm is set once a test has used it. It then stays when nobody holds it.
	warm bool
}

func keyOf(registered project.Tester) string { return fmt.Sprintf("%q", registered) }

// hold returns a process that was started from the program's files as they are now.
func (p *pool) hold(registered project.Tester, warm bool, log Log) *member {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := keyOf(registered)
	m := p.current[key]
	if m != nil && (m.broken() || !m.files.Fresh()) {
		p.retire(m)
		if m.holders == 0 {
			<-m.Lost() // it may have a port or a lock that the next one needs
		}
		m = nil
	}
	if m == nil {
		m = &member{program: start(registered, log, &p.processes), key: key}
		p.current[key] = m
	}
	m.holders++
	m.warm = m.warm || warm
	return m
}

func (p *pool) letGo(m *member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if m.holders--; m.holders == 0 && (!m.warm || p.current[m.key] != m) {
		p.retire(m)
	}
}

func (p *pool) retire(m *member) {
	if p.current[m.key] == m {
		delete(p.current, m.key)
	}
	if m.holders == 0 {
		m.Dismiss()
	}
}

// giveUpOn deals with a process that has not finished a call, since the protocol cannot cancel one.
// It is killed, unless other pages hold it and it still answers.
func (p *pool) giveUpOn(m *member) {
	p.mu.Lock()
	p.retire(m)
	shared := m.holders > 1
	p.mu.Unlock()
	if !shared || !m.answers() {
		m.Kill(errHung)
		<-m.Lost()
	}
}

// clear ends the processes that nobody holds, and waits for them.
func (p *pool) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var leaving []*member
	for _, m := range p.current {
		if p.retire(m); m.holders == 0 {
			leaving = append(leaving, m)
		}
	}
	for _, m := range leaving {
		<-m.Lost()
	}
}

func (p *pool) newInstanceID() string { return strconv.FormatInt(p.lastInstance.Add(1), 10) }
