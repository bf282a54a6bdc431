package results

import (
	"maps"
	"sync"

	"footlight/discovery/tree"
)

// Ledgers is the ledgers of one run, one for each browser, whose events make one stream.
// With one browser that is the ledger's own stream.
type Ledgers struct {
	// Each is in the order of the browsers.
	Each []*Ledger

	browsers []string
	tree     *tree.Tree
	emit     func(Event)

	mu      sync.Mutex
	nodes   map[tree.ID]*shared
	noticed map[string]bool
	// ended has the tests with a result in any browser.
	ended []*shared
}

// shared is what the browsers have said of a node.
type shared struct {
	node      tree.Node
	announced map[string]bool
	outcomes  map[string]Outcome
	removals  int
}

// NewLedgers opens a run of the selection in each of the browsers, which are at least one and all differ.
func NewLedgers(t *tree.Tree, selection tree.Selection, browsers []string, emit func(Event)) *Ledgers {
	if len(browsers) == 1 {
		return &Ledgers{Each: []*Ledger{NewLedger(t, selection, emit)}}
	}
	ls := &Ledgers{browsers: browsers, tree: t, emit: emit, nodes: map[tree.ID]*shared{}, noticed: map[string]bool{}}
	scope := scopeOf(t, selection)
	for _, browser := range browsers {
		ledger := openLedger(t, selection, scope, func(event Event) { ls.merge(browser, event) })
		ledger.refute = func([]tree.ID) {} // another browser may have them
		ls.Each = append(ls.Each, ledger)
	}
	return ls
}

func (ls *Ledgers) merge(browser string, event Event) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	s, pass := ls.nodes[event.ID], true
	switch event.Kind {
	case NodeEvent:
		if s == nil {
			s = &shared{announced: map[string]bool{}, outcomes: map[string]Outcome{}}
			ls.nodes[event.ID] = s
		}
		corrects := s.announced[browser] && s.node != event.Node
		if pass = corrects || len(s.announced) == 0; pass {
			s.node = event.Node
		}
		s.announced[browser] = true
	case RemovedEvent:
		s.removals++
		if pass = s.removals == len(ls.browsers); pass {
			ls.tree.Refute([]tree.ID{event.ID})
		}
	case NoticeEvent:
		pass, ls.noticed[event.Text] = !ls.noticed[event.Text], true
	case EndEvent:
		pass = false
	case ResultEvent:
		if event.Browser = browser; !event.Result.Retried {
			if len(s.outcomes) == 0 && s.node.Kind == tree.Test {
				ls.ended = append(ls.ended, s)
			}
			s.outcomes[browser] = event.Result.Outcome
		}
	default:
		event.Browser = browser
	}
	if pass {
		ls.emit(event)
	}
}

// End closes the run, once. Tests that are still open get the outcome.
// A test that came up in only some of the browsers gets a result in the others too.
func (ls *Ledgers) End(unfinished Result) Summary {
	return ls.end(unfinished, ls.absence)
}

// CutShort is End for a run that has not had all its turns, so that any missing test is merely unfinished.
func (ls *Ledgers) CutShort(unfinished Result) Summary {
	return ls.end(unfinished, func(*shared, string) Result { return unfinished })
}

func (ls *Ledgers) end(unfinished Result, missing func(*shared, string) Result) Summary {
	if len(ls.Each) == 1 {
		return ls.Each[0].End(unfinished)
	}
	total := Summary{Counts: Counts{}, OK: true}
	for _, ledger := range ls.Each {
		summary := ledger.End(unfinished)
		total.OK, total.Selected = total.OK && summary.OK, total.Selected+summary.Selected
		for outcome, n := range summary.Counts {
			total.Counts[outcome] += n
		}
	}
	for _, s := range ls.ended {
		for _, browser := range ls.browsers {
			if s.outcomes[browser] == "" {
				result := missing(s, browser)
				total.Counts[result.Outcome]++
				total.OK = total.OK && !result.Outcome.Bad()
				ls.emit(Event{Kind: ResultEvent, ID: s.node.ID, Browser: browser, Result: result})
			}
		}
	}
	ls.emit(Event{Kind: EndEvent, Counts: maps.Clone(total.Counts)})
	return total
}

// absence is the result of a test that a browser did not have. What ended an ancestor early may have hidden it.
func (ls *Ledgers) absence(s *shared, browser string) Result {
	for above := ls.nodes[s.node.Parent]; above != nil; above = ls.nodes[above.node.Parent] {
		if outcome := above.outcomes[browser]; outcome == Errored || outcome == Aborted {
			return Result{Outcome: outcome}
		}
	}
	return Result{Outcome: Skipped, Failures: []Failure{{Message: "no such test came up in " + browser}}}
}
