package executor

import (
	"context"
	"runtime"
	"slices"
)

// sparePage is a page that is free, or soon will be.
type sparePage struct {
	flags []string
	// program is what the page is loaded with, if anything.
	program Program
	page    *future[*Page]
	// used is set while it still shows the document in which that program ran.
	used bool
}

// pageLimit is how many pages one run uses at once, and how many are kept.
func pageLimit() int {
	const most = 8 // beyond this, the browser's own process is the bottleneck
	return min(runtime.GOMAXPROCS(0), most)
}

// claim takes a spare page, by preference one that is loaded with the program. The caller holds the lock.
func (s *stage) claim(flags []string, program Program) *future[*Page] {
	key := flagsKey(flags)
	i := slices.IndexFunc(s.spare, func(p sparePage) bool { return flagsKey(p.flags) == key && p.program == program })
	if i < 0 {
		i = slices.IndexFunc(s.spare, func(p sparePage) bool { return flagsKey(p.flags) == key })
	}
	if i < 0 {
		return startFuture(s.tasks, func(ctx context.Context) (*Page, error) { return s.newPage(ctx, flags) })
	}
	page := s.spare[i].page
	s.spare = slices.Delete(s.spare, i, i+1)
	return page
}

// take returns a page for the caller alone, who gives it back or closes it.
func (s *stage) take(ctx context.Context, flags []string, program Program) (*Page, error) {
	s.mu.Lock()
	claimed := s.claim(flags, program)
	s.mu.Unlock()
	old := claimed.finished()
	page, err := claimed.wait(ctx)
	switch {
	case ctx.Err() != nil:
		s.keep(sparePage{flags: flags, page: claimed})
		return nil, context.Cause(ctx)
	case err != nil && old:
		return s.take(ctx, flags, program) // its cause may have been mended since
	case err != nil:
		return nil, err
	case !page.reusable():
		page.close()
		return s.newPage(ctx, flags)
	}
	return page, nil
}

// giveBack takes a page whose program ran to its end.
func (s *stage) giveBack(page *Page, flags []string, program Program) {
	done := make(chan struct{})
	close(done)
	s.keep(sparePage{flags: flags, program: program, page: &future[*Page]{done: done, value: page}, used: true})
}

func (s *stage) keep(page sparePage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spare = append(s.spare, page)
	if len(s.spare) > pageLimit() {
		s.discard(s.spare[0].page)
		s.spare = slices.Delete(s.spare, 0, 1)
	}
}

func (s *stage) discard(page *future[*Page]) {
	s.tasks.Start(func(ctx context.Context) {
		if page, err := page.wait(ctx); err == nil {
			page.close()
		}
	})
}

// fill opens pages in the background until that many are spare.
func (s *stage) fill(flags []string, pages int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := flagsKey(flags)
	for _, page := range s.spare {
		if flagsKey(page.flags) == key {
			pages--
		}
	}
	for range pages {
		opening := startFuture(s.tasks, func(ctx context.Context) (*Page, error) { return s.newPage(ctx, flags) })
		s.spare = append(s.spare, sparePage{flags: flags, page: opening})
	}
}

// preload has a spare page loaded with the program, in the background. If none is spare, a run has
// taken it, and a new one would only compete with that run.
func (s *stage) preload(flags []string, program Program) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.spare) > 0 {
		s.spare = append(s.spare, s.loading(s.claim(flags, program), flags, program))
	}
}

// renew replaces the documents in which tests have run, whose timers would otherwise go on until the next run.
func (s *stage) renew() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, spare := range s.spare {
		if spare.used {
			s.spare[i] = s.loading(spare.page, spare.flags, spare.program)
		}
	}
}

func (s *stage) loading(claimed *future[*Page], flags []string, program Program) sparePage {
	loaded := startFuture(s.tasks, func(ctx context.Context) (*Page, error) {
		page, err := claimed.wait(ctx)
		if err == nil && (!page.reusable() || program.Load(ctx, page) != nil) {
			page.abandon(ctx)
			return s.newPage(ctx, flags)
		}
		return page, err
	})
	return sparePage{flags: flags, program: program, page: loaded}
}
