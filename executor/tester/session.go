package tester

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"footlight/discovery/project"
	"footlight/discovery/tree"
)

// session is one page's or one command's use of testers. It is safe for concurrent use.
type session struct {
	pool *pool
	// programs are the project's, and then the user's. fault says why the user's are missing.
	programs []project.Tester
	fault    error
	// reading, if set, is told a program's files, and marks a session of tests, whose programs stay warm.
	reading func(path string)

	mu        sync.Mutex
	held      map[string]*member
	instances []*instance
	// missed are the factories whose end a call has reported.
	missed map[factory]bool
}

// instance is a tester as a test holds it. It outlives a crash: the next use makes it anew.
type instance struct {
	Description
	// registered is nil for Demo.
	registered *project.Tester

	// making is held while the instance is made anew. The session's lock guards the rest.
	making sync.Mutex
	maker  factory
	id     string
	// user is the test that called it last.
	user tree.ID
}

// caller is who a call is for.
type caller struct {
	test tree.ID
	log  Log
}

func (p *pool) open(registered []project.Tester) *session {
	own, err := project.UserTesters()
	return &session{pool: p, programs: slices.Concat(registered, own), fault: err, held: map[string]*member{}, missed: map[factory]bool{}}
}

// close releases the instances. No call may be under way.
func (s *session) close() {
	for _, i := range s.instances {
		i.maker.release(i.id)
	}
	for _, m := range s.held {
		s.pool.letGo(m)
	}
}

// sources are Demo, as nil, and the programs, in the order in which a name is looked for.
func (s *session) sources() []*project.Tester {
	sources := []*project.Tester{nil}
	for i := range s.programs {
		sources = append(sources, &s.programs[i])
	}
	return sources
}

// factory starts a program if it is not running.
func (s *session) factory(registered *project.Tester, log Log) factory {
	if registered == nil {
		return demo{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(*registered)
	if m := s.held[key]; m != nil {
		if !m.broken() {
			return m
		}
		s.pool.letGo(m)
	}
	m := s.pool.hold(*registered, s.reading != nil, log)
	s.held[key] = m
	if s.reading != nil {
		for _, path := range m.files.Paths() {
			s.reading(path)
		}
	}
	return m
}

// create makes an instance, and starts programs until one offers the tester.
func (s *session) create(ctx context.Context, by caller, name string) (*instance, error) {
	var offered []Description
	faults := s.fault
	for _, source := range s.sources() {
		testers, err := s.factory(source, by.log).describe(ctx)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			faults = errors.Join(faults, err)
			continue
		}
		if found, err := find("tester", name, testers); err == nil {
			i := &instance{Description: found, registered: source}
			if err := s.make(ctx, by, i); err != nil {
				return nil, err
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.instances = append(s.instances, i)
			return i, nil
		}
		offered = append(offered, testers...)
	}
	if faults != nil {
		return nil, faults // one of those may have offered it
	}
	return nil, errorOf(find("tester", name, offered))
}

func errorOf[T any](_ T, err error) error { return err }

func (s *session) make(ctx context.Context, by caller, i *instance) error {
	maker, id := s.factory(i.registered, by.log), s.pool.newInstanceID()
	if _, err := maker.describe(ctx); err != nil {
		return err
	}
	if err := maker.create(ctx, by.log, id, i.Name); err != nil {
		return s.failed(ctx, maker, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i.maker, i.id, i.user = maker, id, by.test
	return nil
}

// revive returns where an instance lives. A test that has used it is told of its loss, once, before it is made anew.
func (s *session) revive(ctx context.Context, by caller, i *instance) (factory, string, error) {
	i.making.Lock()
	defer i.making.Unlock()
	s.mu.Lock()
	lost, surprises := i.maker.Ended(), i.user == by.test && !s.missed[i.maker]
	i.user = by.test
	s.mu.Unlock()
	if lost != nil && surprises {
		return nil, "", s.failed(ctx, i.maker, lost)
	} else if lost != nil {
		by.log(fmt.Sprintf("The program of %s has ended and is started again, so this instance is new.\n", i.Name))
		if err := s.make(ctx, by, i); err != nil {
			return nil, "", err
		}
	}
	return i.maker, i.id, nil
}

func (s *session) run(ctx context.Context, by caller, i *instance, action Action, given Args) (Answer, error) {
	args, err := action.bind(given)
	if err != nil {
		return Answer{}, err
	}
	maker, id, err := s.revive(ctx, by, i)
	if err != nil {
		return Answer{}, err
	}
	answer, err := maker.run(ctx, by.log, id, action.Name, args)
	if err != nil {
		return Answer{}, s.failed(ctx, maker, err)
	}
	return answer, nil
}

// failed takes note of what a call's error says about its factory, and returns the error.
func (s *session) failed(ctx context.Context, maker factory, err error) error {
	if m, ok := maker.(*member); ok && ctx.Err() != nil {
		s.pool.giveUpOn(m)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.missed[maker] = maker.Ended() != nil
	return err
}
