package cpuprofile

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/google/pprof/profile"

	"footlight/discovery/wasm"
)

var (
	// numberedFunction matches what V8 calls a function of a stripped module.
	numberedFunction = regexp.MustCompile(`^(wasm-function\[\d+\]|\$func\d+)$`)
	// mangled matches what Go's linker replaces with underscores in the names that V8 sees.
	mangled = regexp.MustCompile(`[^\w.]`)
)

// stacks reads Chromium's call tree, and adds the functions that it meets to a pprof profile.
type stacks struct {
	nodes     map[int64]*profiler.ProfileNode
	parents   map[int64]int64
	byOffset  map[int64]wasm.GoFunction
	locations map[runtime.CallFrame]*profile.Location
	out       *profile.Profile
}

func newStacks(nodes []*profiler.ProfileNode, program *wasm.GoProgram, out *profile.Profile) *stacks {
	s := &stacks{
		nodes:     map[int64]*profiler.ProfileNode{},
		parents:   map[int64]int64{},
		byOffset:  map[int64]wasm.GoFunction{},
		locations: map[runtime.CallFrame]*profile.Location{},
		out:       out,
	}
	for _, node := range nodes {
		s.nodes[node.ID] = node
		for _, child := range node.Children {
			s.parents[child] = node.ID
		}
	}
	for _, fn := range program.Functions {
		s.byOffset[int64(fn.Start)] = fn
	}
	return s
}

// of returns a node's stack, innermost first, without the tree's root. It is empty for time that used no CPU.
func (s *stacks) of(id int64) []*profile.Location {
	var stack []*profile.Location
	for {
		parent, hasParent := s.parents[id]
		if !hasParent || s.nodes[id].CallFrame.FunctionName == "(idle)" {
			return stack
		}
		stack, id = append(stack, s.location(*s.nodes[id].CallFrame)), parent
	}
}

func (s *stacks) location(frame runtime.CallFrame) *profile.Location {
	if s.locations[frame] == nil {
		fn := s.function(frame)
		fn.ID = uint64(len(s.out.Function) + 1)
		s.locations[frame] = &profile.Location{ID: fn.ID, Mapping: s.out.Mapping[0], Line: []profile.Line{{Function: fn, Line: fn.StartLine}}}
		s.out.Function, s.out.Location = append(s.out.Function, fn), append(s.out.Location, s.locations[frame])
	}
	return s.locations[frame]
}

// function identifies a frame. The column of a WebAssembly frame is its function's offset in the module,
// and its name tells it from a script that happens to have that column.
func (s *stacks) function(frame runtime.CallFrame) *profile.Function {
	name := frame.FunctionName
	fn := s.byOffset[frame.ColumnNumber]
	// Go's own table may have "[...]" where the linker's name has type arguments.
	stem, _, _ := strings.Cut(fn.Name, "[")
	if stem != "" && (numberedFunction.MatchString(name) || strings.HasPrefix(strings.TrimPrefix(name, "$"), mangled.ReplaceAllString(stem, "_"))) {
		return &profile.Function{Name: fn.Name, Filename: fn.File, StartLine: int64(fn.Line)}
	}
	return &profile.Function{Name: cmp.Or(name, "(anonymous)"), Filename: frame.URL, StartLine: frame.LineNumber + 1}
}
