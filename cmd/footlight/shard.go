package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/results"
	"footlight/results/report"
	"footlight/results/shard"
)

// shardFlag is --shard I/N, and the share of the suite that it came to.
type shardFlag struct {
	index, count int
	part         shard.Part
	began        time.Time
}

func (s *shardFlag) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return errors.New("it must be I/N with I from 1 to N, such as 2/4")
	}
	*s = shardFlag{index: index, count: count, began: time.Now()}
	return nil
}

func (s *shardFlag) String() string {
	if !s.given() {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

func (s *shardFlag) Type() string { return "string" }
func (s *shardFlag) given() bool  { return s.count > 0 }

func (s *shardFlag) check(flags *pflag.FlagSet) error {
	for _, clash := range [][2]string{
		{"failed", "each machine remembers other failures"},
		{"watch", "a shard is one run"},
		{"until-failure", "a shard is one run"},
		{"coverage-threshold", "a shard covers only its share"},
	} {
		if s.given() && flags.Changed(clash[0]) {
			return fmt.Errorf("--shard and --%s cannot be used together: %s", clash[0], clash[1])
		}
	}
	return nil
}

// take comes before any other narrowing, which might not come out the same on every machine.
func (s *shardFlag) take(tests *tree.Tree, selection tree.Selection) tree.Selection {
	if !s.given() {
		return selection
	}
	s.part = shard.Take(tests, selection, s.index, s.count)
	return s.part.Selection
}

// pack puts a screenshot into its event, because its file stays on this machine.
func (s *shardFlag) pack(event results.Event) results.Event {
	if s.given() && event.Result.Screenshot != "" {
		event.Picture = report.Picture(event.Result.Screenshot)
	}
	return event
}

// end marks the end event of a shard, and returns what is left of the run's error. Finding no tests is none
// if others are known to have some, or if this had no unit to look in: those that had will tell.
func (s *shardFlag) end(end *results.Event, err error, emit func(results.Event)) error {
	if !s.given() {
		return err
	}
	end.Shard = &results.Shard{
		Index: s.index, Count: s.count, Suite: s.part.Suite,
		MS: float64(time.Since(s.began).Milliseconds()), NoTests: errors.Is(err, executor.ErrNoTests),
	}
	if !end.Shard.NoTests {
		return err
	}
	end.Text = ""
	if !s.part.TestsElsewhere && (s.part.Units > 0 || s.part.Total == 0) {
		return err
	}
	emit(results.Event{Kind: results.NoticeEvent, Text: fmt.Sprintf("Shard %s has no tests to run.", s)})
	return nil
}
