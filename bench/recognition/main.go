// Recognition measures the object map's scorer on elements of real sites, each paired with its later self.
//
//	go run ./bench/recognition [-cross-validate N] DIR
//
// docs/recognition.md describes the folder and the figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"footlight/executor/objectmap/recognition"
)

func main() {
	trials := flag.Int("cross-validate", 0, "also fit on all sites but one, for each site, choosing among `N` random settings")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench/recognition [-cross-validate N] DIR")
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *trials); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(out io.Writer, dir string, trials int) error {
	sites, err := readSites(dir)
	if err != nil {
		return err
	}
	tallies, err := measure(sites, []setting{{recognition.DefaultWeights(), recognition.DefaultThresholds()}})
	if err != nil {
		return err
	}
	var total tally
	for i, s := range sites {
		total.add(tallies[0][i])
		fmt.Fprintf(out, "%-14s %3d pairs  %s\n", s.name, len(s.Pairs), tallies[0][i])
	}
	if total.pairs == 0 {
		return errors.New("the sites have no pairs")
	}
	fmt.Fprintf(out, "%d pairs; changed and right %.1f%%, changed with the element deleted %.1f%%\n",
		total.pairs, total.percent(total.changed), total.percent(total.changedDeleted))
	if trials > 0 {
		heldOut, err := crossValidate(sites, trials)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, "each site left out of the fit:", heldOut)
	}
	_, err = fmt.Fprintln(out, total)
	return err
}

type setting struct {
	weights    recognition.Weights
	thresholds recognition.Thresholds
}

// measure gives a tally for each setting and site.
func measure(sites []site, settings []setting) ([][]tally, error) {
	tallies := make([][]tally, len(settings))
	for i := range tallies {
		tallies[i] = make([]tally, len(sites))
	}
	for at, s := range sites {
		page := pageOf(s.Candidates)
		for _, pair := range s.Pairs {
			object, labelled := recognition.Object{Properties: pair.Old.properties()}, s.Candidates[pair.New]
			emptied := pageOf(slices.DeleteFunc(slices.Clone(s.Candidates), func(e element) bool { return e.goesWith(labelled) }))
			for i, with := range settings {
				found, err := with.thresholds.Find(object, with.weights, page)
				if err != nil {
					return nil, err
				}
				deleted, err := with.thresholds.Find(object, with.weights, emptied)
				if err != nil {
					return nil, err
				}
				right := len(found.Matches) > 0 && s.Candidates[found.Matches[0].Index].standsFor(labelled)
				tallies[i][at].count(found.Ending, right, deleted.Ending)
			}
		}
	}
	return tallies, nil
}

type tally struct {
	pairs, best, certain, certainWrong, changed, changedWrong, certainDeleted, changedDeleted int
}

func (t *tally) count(ending recognition.Ending, right bool, deleted recognition.Ending) {
	one := func(yes bool) int {
		if yes {
			return 1
		}
		return 0
	}
	certain, changed := ending == recognition.Certain, ending == recognition.Changed
	t.add(tally{
		1, one(right), one(certain && right), one(certain && !right), one(changed && right), one(changed && !right),
		one(deleted == recognition.Certain), one(deleted == recognition.Changed),
	})
}

func (t *tally) add(u tally) {
	t.pairs += u.pairs
	t.best += u.best
	t.certain += u.certain
	t.certainWrong += u.certainWrong
	t.changed += u.changed
	t.changedWrong += u.changedWrong
	t.certainDeleted += u.certainDeleted
	t.changedDeleted += u.changedDeleted
}

func (t tally) percent(n int) float64 {
	return math.Round(10000*float64(n)/float64(max(t.pairs, 1))) / 100
}

func (t tally) String() string {
	return fmt.Sprintf(`{"best":%v,"certain":%v,"certainWrong":%v,"changedWrong":%v,"certainDeleted":%v}`,
		t.percent(t.best), t.percent(t.certain), t.percent(t.certainWrong), t.percent(t.changedWrong), t.percent(t.certainDeleted))
}
