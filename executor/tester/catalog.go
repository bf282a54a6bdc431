package tester

import (
	"context"
	"errors"
	"slices"

	"footlight/discovery/project"
	"footlight/discovery/stamp"
	"footlight/discovery/tree"
	"footlight/results"
)

// offer is what a program said of itself, which holds while its files are as they were.
type offer struct {
	files   *stamp.Set
	testers []Description
}

// Registered returns the programs of a tree's projects.
func Registered(tests *tree.Tree) []project.Tester {
	var registered []project.Tester
	for _, p := range scriptProjects(tests) {
		registered = append(registered, p.Testers...)
	}
	return registered
}

func scriptProjects(tests *tree.Tree) []*project.Project {
	var projects []*project.Project
	for _, node := range tests.Units() {
		if p := node.Unit.Project; p.Page != nil && !slices.Contains(projects, p) {
			projects = append(projects, p)
		}
	}
	return projects
}

// BuiltIn describes the testers for which no program has to start.
func BuiltIn() []Description {
	testers, _ := demo{}.describe(context.Background()) // it cannot fail
	return testers
}

// Describe returns Demo, and the testers of the programs and of the user's own. A program that is started for
// this ends again. The error is that of the programs that have failed: the others' testers come with it.
func (s *Service) Describe(ctx context.Context, registered []project.Tester) ([]Description, error) {
	own, faults := project.UserTesters()
	all, seen := BuiltIn(), map[string]bool{}
	for _, program := range slices.Concat(registered, own) {
		if seen[keyOf(program)] {
			continue
		}
		seen[keyOf(program)] = true
		testers, err := s.offerOf(ctx, program)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		faults = errors.Join(faults, err)
		for _, tester := range testers {
			if _, err := Find(tester.Name, all); err != nil {
				all = append(all, tester)
			}
		}
	}
	return all, faults
}

func (s *Service) offerOf(ctx context.Context, program project.Tester) ([]Description, error) {
	s.mu.Lock()
	known, ok := s.offers[keyOf(program)]
	s.mu.Unlock()
	if ok && known.files.Fresh() {
		return known.testers, nil
	}
	m := s.pool.hold(program, false, discard)
	defer s.pool.letGo(m)
	testers, err := m.describe(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offers[keyOf(program)] = offer{m.files, testers}
	return testers, nil
}

// Find returns the tester with a name, or an error that names the nearest.
func Find(name string, testers []Description) (Description, error) {
	return find("tester", name, testers)
}

// Try performs one action on a new instance. Its arguments are a shell's NAME=VALUE words.
func (s *Service) Try(ctx context.Context, registered []project.Tester, log Log, tester, action string, words []string) Answer {
	session := s.pool.open(registered)
	defer session.close()
	answer, err := session.try(ctx, caller{log: log}, tester, action, words)
	if ctx.Err() != nil {
		return Answer{Outcome: results.Aborted}
	} else if err != nil {
		return answerOf(results.Errored, err)
	}
	return answer
}

func (s *session) try(ctx context.Context, by caller, tester, name string, words []string) (Answer, error) {
	i, err := s.create(ctx, by, tester)
	if err != nil {
		return Answer{}, err
	}
	action, err := find("action", name, i.Actions)
	if err != nil {
		return Answer{}, err
	}
	args, err := action.parse(words)
	if err != nil {
		return Answer{}, err
	}
	return s.run(ctx, by, i, action, args)
}
