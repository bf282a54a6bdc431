package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// pause stands for a person reading one result before asking for the next. It also keeps the work that one tool
// does between runs out of the other's time.
const pause = 500 * time.Millisecond

// heats is the number of timed rounds that every peer runs.
const heats = 3

// counts is the number of tests with each outcome.
type counts map[string]int

func (c counts) total() (n int) {
	for _, count := range c {
		n += count
	}
	return n
}

func (c counts) withoutZeros() counts {
	maps.DeleteFunc(c, func(_ string, n int) bool { return n == 0 })
	return c
}

func (c counts) String() string {
	var parts []string
	for _, outcome := range slices.Sorted(maps.Keys(c)) {
		parts = append(parts, fmt.Sprint(c[outcome], " ", outcome))
	}
	return strings.Join(parts, ", ")
}

// sample is one run.
type sample struct {
	took     time.Duration
	verdicts counts
	// peakMB is known only for a process that ends with the run.
	peakMB float64
}

// contender is a tool, ready to do a row's work again and again.
type contender struct {
	name string
	run  func(context.Context) (sample, error)
}

// race is a row in which Footlight and its peers do the same work.
type race struct {
	work      string
	footlight contender
	peers     []contender
	// warm tools stay running between their turns.
	warm bool
	// target is how many times faster Footlight must be than the fastest peer.
	target float64
	// check refuses a round in which the tools did not both do the work.
	check func(footlight, peer counts) error
}

// exactly is the check for a workload whose verdicts are known.
func exactly(want counts) func(footlight, peer counts) error {
	return func(footlight, peer counts) error {
		if !maps.Equal(footlight, want) || !maps.Equal(peer, want) {
			return fmt.Errorf("want %v; Footlight has %v, and its peer %v", want, footlight, peer)
		}
		return nil
	}
}

// sameTests is the check for a suite that others wrote. The peer may get verdicts wrong, which the table then
// says. Footlight may fail tests only if the peer has the very same counts.
func sameTests(footlight, peer counts) error {
	passes := footlight["passed"]+footlight["skipped"] == footlight.total() && footlight.total() == peer.total()
	if !passes && !maps.Equal(footlight, peer) {
		return fmt.Errorf("want the same tests and no failure in Footlight alone; it has %v, and its peer %v", footlight, peer)
	}
	return nil
}

// record is a peer's timed runs.
type record struct {
	contender
	times []time.Duration
}

func byMedian(a, b *record) int { return cmp.Compare(median(a.times), median(b.times)) }

// contending leaves out the peers that cannot turn out the fastest: their best run is slower than its worst.
func contending(peers []*record) []*record {
	worst := slices.Max(slices.MinFunc(peers, byMedian).times)
	return slices.DeleteFunc(slices.Clone(peers), func(p *record) bool { return slices.Min(p.times) > worst })
}

func (r race) measure(ctx context.Context, rounds int) (figures, error) {
	var ours []time.Duration
	var peers []*record
	for _, peer := range r.peers {
		peers = append(peers, &record{contender: peer})
	}
	var note string
	running := peers
	// Round 0 is not timed: it fills the tools' caches and the system's.
	for round := range 1 + rounds {
		our, err := r.turn(ctx, r.footlight)
		if err != nil {
			return figures{}, err
		}
		if round > 0 {
			ours = append(ours, our.took)
		}
		for _, peer := range running {
			their, err := r.turn(ctx, peer.contender)
			if err != nil {
				return figures{}, err
			}
			if err := r.check(our.verdicts, their.verdicts); err != nil {
				return figures{}, fmt.Errorf("against %s: %w", peer.name, err)
			}
			if !maps.Equal(our.verdicts, their.verdicts) {
				note = fmt.Sprintf("Footlight has %v, and %s has %v", our.verdicts, peer.name, their.verdicts)
			}
			if round > 0 {
				peer.times = append(peer.times, their.took)
			}
		}
		if round == heats {
			running = contending(peers)
		}
	}

	slices.SortFunc(peers, byMedian)
	var shown []string
	for _, peer := range peers {
		shown = append(shown, peer.name+": "+milliseconds(median(peer.times)))
	}
	speedup := float64(median(peers[0].times)) / float64(median(ours))
	return figures{
		work:      r.work,
		footlight: milliseconds(median(ours)),
		peers:     strings.Join(shown, "; "),
		ratio:     ratio(speedup),
		target:    ratio(r.target),
		met:       speedup >= r.target,
		note:      note,
	}, nil
}

func (r race) turn(ctx context.Context, c contender) (sample, error) {
	if r.warm {
		if err := wait(ctx, pause); err != nil {
			return sample{}, err
		}
	}
	s, err := c.run(ctx)
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w", c.name, err)
	}
	return s, nil
}

// afterEdit times a contender from the start of an edit.
func (c contender) afterEdit(edit func() error) contender {
	return contender{c.name, func(ctx context.Context) (sample, error) {
		start := time.Now()
		if err := edit(); err != nil {
			return sample{}, err
		}
		editing := time.Since(start)
		s, err := c.run(ctx)
		s.took += editing
		return s, err
	}}
}

func wait(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
