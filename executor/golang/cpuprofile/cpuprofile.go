// Package cpuprofile turns Chromium's profile of a Go program into the file that go tool pprof reads.
// Go cannot profile itself on js/wasm, where nothing can interrupt it to take a sample.
package cpuprofile

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/chromedp/cdproto/profiler"
	"github.com/google/pprof/profile"

	"footlight/discovery/wasm"
)

// defaultPeriod is how often Chromium takes a sample unless told otherwise.
const defaultPeriod = time.Millisecond

// Write writes p, which was taken while m ran, in pprof's format. Chromium tells the function of a sample and
// not the instruction, so its line is the function's first, and inlined functions count for their callers.
func Write(w io.Writer, p *profiler.Profile, m *wasm.Module) error {
	if p == nil || len(p.Samples) != len(p.TimeDeltas) {
		return errors.New("writing the CPU profile: the browser's profile is incomplete")
	}
	program, err := m.GoProgram()
	if err != nil {
		return fmt.Errorf("naming the functions of the CPU profile: %w", err)
	}
	cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
	out := &profile.Profile{
		SampleType:    []*profile.ValueType{{Type: "samples", Unit: "count"}, cpu},
		PeriodType:    cpu,
		Period:        defaultPeriod.Nanoseconds(),
		DurationNanos: nanoseconds(p.EndTime - p.StartTime),
		// This says that the names are all there, so that pprof looks for no executable.
		Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
	}
	stacks := newStacks(p.Nodes, program, out)
	samples := map[int64]*profile.Sample{}
	for i, weight := range weights(p) {
		node := p.Samples[i]
		if samples[node] == nil {
			samples[node] = &profile.Sample{Location: stacks.of(node), Value: make([]int64, len(out.SampleType))}
			if len(samples[node].Location) > 0 {
				out.Sample = append(out.Sample, samples[node])
			}
		}
		samples[node].Value[0]++
		samples[node].Value[1] += weight
	}
	if err := out.Write(w); err != nil {
		return fmt.Errorf("writing the CPU profile: %w", err)
	}
	return nil
}

// weights returns the nanoseconds that each sample stands for: those until the next one.
func weights(p *profiler.Profile) []int64 {
	weights := make([]int64, len(p.Samples))
	// Samples can be out of order, so some deltas are negative. No moment is counted twice.
	var now, counted float64
	for i, delta := range p.TimeDeltas {
		now += float64(delta)
		next := p.EndTime - p.StartTime
		if i+1 < len(p.TimeDeltas) {
			next = now + float64(p.TimeDeltas[i+1])
		}
		counted = max(counted, now)
		weights[i] = nanoseconds(max(next-counted, 0))
	}
	return weights
}

func nanoseconds(microseconds float64) int64 {
	return int64(microseconds * float64(time.Microsecond))
}
