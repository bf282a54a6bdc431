package playback

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/executor/objectmap/view"
)

var (
	errLeft   = errors.New("its test has ended")
	errClosed = errors.New("the page is closed. One that a test opens closes with that test; open it in a before-all hook to share it")
)

// session is one test page's use of the service.
type session struct {
	attempt *executor.Attempt
	secrets secrets
	// maps has the function that loads each object map once, by the test file that it is for.
	maps sync.Map
	// reported has the new text of each change that was sighted.
	reported sync.Map

	mu      sync.Mutex
	turn    *turn
	tabs    map[int]*tab
	proxies []view.Proxy
	// listener is the node that the applications' output belongs to.
	listener tree.ID
}

// turn is the calls of one test, or of one suite's hooks.
type turn struct {
	number int
	calls  sync.WaitGroup
	over   context.Context
	end    context.CancelFunc
	// tab is that of the latest call, and marked is the picture of its rivals if it was ambiguous.
	tab    int
	marked []byte
}

func newTurn(number int) *turn {
	t := &turn{number: number}
	t.over, t.end = context.WithCancel(context.Background())
	return t
}

func newSession(attempt *executor.Attempt) *session {
	return &session{attempt: attempt, turn: newTurn(0), tabs: map[int]*tab{0: newTab(attempt.Page, attempt.Page.Tab(), attempt.Page.User())}}
}

// perform runs a call, until its turn ends at the latest.
func (s *session) perform(ctx context.Context, from executor.Call, r request) (any, error) {
	s.mu.Lock()
	turn := s.turn
	if turn.number != r.Turn {
		s.mu.Unlock()
		return nil, errLeft
	}
	turn.calls.Add(1)
	defer turn.calls.Done()
	number := cmp.Or(r.Opener, r.Tab)
	c := &call{request: r, from: from, session: s, tab: s.tabs[number]}
	if c.tab != nil {
		c.tab.view.SetProxies(s.proxies)
	}
	turn.tab, turn.marked, s.listener = number, nil, from.Node.ID
	s.mu.Unlock()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(turn.over, cancel)()
	value, err := c.perform(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	turn.marked = c.marked
	return value, err
}

// leave stops what is left of a turn's calls, and closes the applications that do not outlast it.
func (s *session) leave(number int, node tree.Node) {
	s.mu.Lock()
	left := s.turn
	s.turn = newTurn(number + 1)
	s.mu.Unlock()
	left.end()
	left.calls.Wait()
	s.closeTabs(func(_ int, t *tab) bool { return !t.lasting })
	s.mu.Lock()
	defer s.mu.Unlock()
	if node.Kind == tree.Test {
		s.listener = node.Parent
	}
}

// close needs all calls to have returned.
func (s *session) close() {
	s.turn.end()
	s.closeTabs(func(int, *tab) bool { return true })
}

func (s *session) closeTabs(chosen func(number int, t *tab) bool) {
	var closing []*tab
	s.mu.Lock()
	maps.DeleteFunc(s.tabs, func(number int, t *tab) bool {
		if number == 0 || !chosen(number, t) {
			return false
		}
		closing = append(closing, t)
		return true
	})
	s.mu.Unlock()
	for _, t := range closing {
		t.close()
	}
}

func (s *session) addTab(number int, t *tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tabs[number] = t
}

// addProxy replaces any proxy of the same name, since a hook may register it for each test.
func (s *session) addProxy(proxy view.Proxy) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.proxies = append(slices.DeleteFunc(slices.Clone(s.proxies), func(old view.Proxy) bool { return old.Name == proxy.Name }), proxy)
}

func (s *session) photograph(ctx context.Context) ([]byte, error) {
	s.mu.Lock()
	marked, number := s.turn.marked, s.turn.tab
	t := s.tabs[number]
	s.mu.Unlock()
	if marked != nil || number == 0 || t == nil {
		return marked, nil
	}
	return t.Screenshot(ctx)
}

func (s *session) output(text string) {
	s.mu.Lock()
	listener := s.listener
	s.mu.Unlock()
	s.attempt.Output(listener, s.printable(text))
}

// printable takes secrets out of a text. The page's origin is one too.
func (s *session) printable(text string) string {
	return strings.ReplaceAll(s.secrets.hide(text), s.attempt.Page.Origin(), "")
}
