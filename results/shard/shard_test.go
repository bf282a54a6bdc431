package shard_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/shard"
)

// suite is a workspace as it is when its code runs, parents first.
type suite []tree.Node

func randomSuite(random *rand.Rand) (s suite) {
	var grow func(parent tree.ID, kinds []tree.Kind)
	grow = func(parent tree.ID, kinds []tree.Kind) {
		for i := range 1 + random.IntN(4) {
			name := fmt.Sprint(kinds[0], i)
			node := tree.Node{ID: parent.Child(name, 0), Parent: parent, Kind: kinds[0], Name: name, Key: name, Open: kinds[0] == tree.File}
			if node.Open {
				node.Unit = &project.Unit{}
			}
			if s = append(s, node); len(kinds) > 1 {
				grow(node.ID, kinds[1:])
			}
		}
	}
	grow(tree.Root, []tree.Kind{tree.Project, tree.File, tree.Suite, tree.Test})
	return s
}

// onMachine returns the tree of a machine that lists the nodes in its own order, and knows only some of the tests.
func (s suite) onMachine(random *rand.Rand, selection tree.Selection) *tree.Tree {
	t, shuffled := tree.New(), slices.Clone(s)
	random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for _, kind := range []tree.Kind{tree.Project, tree.File, tree.Suite, tree.Test} {
		for _, node := range shuffled {
			if node.Kind == kind && (kind != tree.Test || random.IntN(2) == 0 || slices.Contains(selection.Include, node.ID)) {
				t.Put(node)
			}
		}
	}
	return t
}

// run counts the tests that a run of the selection wants, when every test of the suite registers, as in a shared page.
func (s suite) run(t *tree.Tree, selection tree.Selection, ran map[tree.ID]int) {
	ledger := results.NewLedger(t, selection, func(results.Event) {})
	for _, node := range s {
		if node.Kind != tree.Project && node.Kind != tree.File && ledger.Register(node) && node.Kind == tree.Test {
			ran[node.ID]++
		}
	}
}

func TestShardsRunEachSelectedTestOnce(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := randomSuite(random)
		selection := tree.Selection{Title: []string{"", "", "test1", "suite0 test"}[random.IntN(4)]}
		for range random.IntN(2) * random.IntN(12) {
			selection.Include = append(selection.Include, s[random.IntN(len(s))].ID)
		}
		want, got := map[tree.ID]int{}, map[tree.ID]int{}
		s.run(s.onMachine(random, selection), selection, want)

		count := 1 + random.IntN(7)
		var sizes []int
		suites := map[string]bool{}
		for index := 1; index <= count; index++ {
			random.Shuffle(len(selection.Include), func(i, j int) {
				selection.Include[i], selection.Include[j] = selection.Include[j], selection.Include[i]
			})
			tests := s.onMachine(random, selection)
			part := shard.Take(tests, selection, index, count)
			s.run(tests, part.Selection, got)
			sizes, suites[part.Suite] = append(sizes, part.Units), true
		}
		if !maps.Equal(got, want) {
			t.Errorf("seed %d: the shards ran %v, and one run %v", seed, got, want)
		}
		if slices.Max(sizes)-slices.Min(sizes) > 1 || len(suites) != 1 {
			t.Errorf("seed %d: shards have %v units, and %d digests", seed, sizes, len(suites))
		}
	}
}
