package gotests

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

const (
	// maxWork bounds the time spent on one package, since nested loops and calls multiply. Each test may use half
	// of what is left, which at first is enough for about 100,000 subtests. The rest join the tree when they run.
	maxWork = 6_000_000
	// subtestWork is what one subtest counts for, to bound memory as well.
	subtestWork = 16
	// maxDepth ends declarations that refer to themselves.
	maxDepth = 100
)

// run is a test as it would be started: the value of a *testing.T or *testing.F.
type run struct {
	name string
	place
	subtests []*run
	// open is set when there may be more subtests.
	open bool
	// doubtful is set when the test may be left out, or be started out of its turn.
	doubtful bool
	// uncounted is set when there has been a subtest or a seed that is missing from subtests.
	uncounted bool
	// afterUncounted is the parent's uncounted when this test was started.
	afterUncounted bool
	// corpus is the folder of a fuzz target's stored inputs.
	corpus string
}

// interpreter takes the steps of test functions, to see which subtests they start.
type interpreter struct {
	*packages
	memberSets  map[value]memberSet
	active      map[*function]bool
	work, depth int
	// limit is the work at which the current test is given up.
	limit int
}

// circumstances are how a step was reached from the start of the innermost test.
type circumstances struct {
	test *run
	// doubtful steps may be left out or reordered, and repeated ones may be taken any number of times.
	doubtful, repeated bool
	// blind steps are in a closure that is called from somewhere unknown.
	blind bool
	// row is the innermost table row, and caller the outermost call of a helper.
	row, caller place
}

func newInterpreter(files []*File, imported func(string) []*File) *interpreter {
	return &interpreter{packages: newPackages(files, imported), memberSets: map[value]memberSet{}, active: map[*function]bool{}}
}

func (in *interpreter) exhausted() bool { return in.work > in.limit }

func (in *interpreter) descend() bool {
	if in.work++; in.exhausted() || in.depth >= maxDepth {
		return false
	}
	in.depth++
	return true
}

func (in *interpreter) ascend() { in.depth-- }

func (in *interpreter) runTest(test testFunc) *run {
	in.limit = (in.work + maxWork) / 2
	t := &run{name: test.name, place: test.place}
	if test.kind == fuzzTarget {
		// The corpus grows without a change to the source.
		t.corpus, t.open = filepath.Join(filepath.Dir(test.file.path), "testdata", "fuzz", test.name), true
	}
	if test.kind != example {
		in.runBody(t, closure{function: test.function}, t)
	}
	return t
}

func (in *interpreter) runBody(t *run, body value, args ...value) {
	if fn, ok := body.(closure); !ok || !in.invoke(fn, args, false, circumstances{test: t}) || in.exhausted() {
		t.open = true
	}
}

// invoke reports false when it cannot follow the call.
func (in *interpreter) invoke(fn closure, args []value, spread bool, c circumstances) bool {
	if in.active[fn.function] || !in.descend() {
		return false
	}
	defer in.ascend()
	in.active[fn.function] = true
	defer delete(in.active, fn.function)
	for i, arg := range args {
		if i >= len(fn.params) || fn.params[i].role == bystander || fn.params[i].change != unchanged {
			in.escape(arg, c)
		}
	}
	in.take(fn.steps, newFrame(fn, args, spread), c)
	return true
}

func (in *interpreter) take(steps []step, f *frame, c circumstances) {
	for _, step := range steps {
		if in.work++; in.exhausted() {
			return
		}
		switch step := step.(type) {
		case *call:
			in.call(step, f, c)
		case *loop:
			in.loop(step, f, c)
		case escape:
			in.escape(in.eval(step.value, f), c)
		case binding:
			f.values[step.variable] = in.eval(step.value, f)
			if step.change != unchanged {
				in.escape(f.values[step.variable], c)
			}
		}
	}
}

// escape accounts for a value that has gone where anything may be done with it.
func (in *interpreter) escape(v value, c circumstances) {
	switch v := v.(type) {
	case *run:
		v.open = true
		// Helpers of fuzz targets mostly add seeds, which shifts the numbers of all later ones.
		v.uncounted = v.uncounted || v.corpus != ""
	case fixture:
		in.escape(*v.t, c)
	case libraryMethod:
		if v.name == "Run" || v.name == "Add" {
			in.escape(v.of, c)
		}
	case closure:
		c.blind = true
		in.invoke(v, nil, false, c)
	}
}

func (in *interpreter) loop(l *loop, f *frame, c circumstances) {
	over := in.eval(l.over, f)
	if over == (zero{}) {
		return
	}
	c.doubtful = c.doubtful || l.interrupted
	table, _ := over.(object)
	typ, known := in.underlying(table.typ).(*tableType)
	known = known && table.literal != nil &&
		(typ.isMap || !slices.ContainsFunc(table.literal.elements, func(el element) bool { return el.keyed }))
	if known {
		for i, el := range table.literal.elements {
			if in.exhausted() {
				return
			}
			row := c
			row.row = place{table.literal.file, el.span}
			f.values[l.key], f.values[l.value] = position{table.literal, i}, in.row(table, i)
			if typ.isMap {
				f.values[l.key], row.doubtful = in.eval(el.key, table.frame), true
			}
			in.take(l.steps, f, row)
		}
	}
	if !known || table.partial || typ.sized {
		f.values[l.key], f.values[l.value] = nil, nil
		c.doubtful, c.repeated, c.blind = true, true, c.blind || known
		in.take(l.steps, f, c)
	}
}

func (in *interpreter) call(step *call, f *frame, c circumstances) {
	c.doubtful = c.doubtful || step.doubtful
	args := in.arguments(step, f)
	if g, ok := step.callee.(*global); ok && g.is(suitePath, "Run") && len(args) == 2 {
		if t, ok := args[0].(*run); ok {
			in.runSuite(t, args[1], c)
		}
		return
	}
	switch callee := in.eval(step.callee, f).(type) {
	case libraryMethod:
		in.callLibrary(callee, step, args, c)
		return
	case closure:
		c.caller = cmp.Or(c.caller, step.place)
		if in.invoke(callee, args, step.spread, c) {
			return
		}
		// A closure that calls itself may start subtests through what it captured.
		c.test.open = true
	}
	for _, arg := range args {
		in.escape(arg, c)
	}
}

func (in *interpreter) callLibrary(method libraryMethod, step *call, args []value, c circumstances) {
	t, _ := method.of.(*run)
	suite, isFixture := method.of.(fixture)
	if isFixture {
		t = *suite.t
	}
	switch {
	case method.name == "Run" && len(args) == 2:
		// A subtest is shown where its name comes from.
		if _, literal := step.args[0].(text); literal {
			c.caller = place{}
		}
		sub := in.start(t, args[0], cmp.Or(c.row, c.caller, step.place), c)
		if sub != nil && isFixture {
			*suite.t = sub
			in.runBody(sub, args[1])
			*suite.t = t
		} else if sub != nil {
			in.runBody(sub, args[1], sub)
		}
	case method.name == "Add" && t.corpus != "":
		if t.uncounted = t.uncounted || c.doubtful; !t.uncounted {
			in.start(t, text("seed#"+strconv.Itoa(len(t.subtests))), cmp.Or(c.row, step.place), c)
		}
	case method.name == "Fuzz" && t.corpus != "" && len(args) == 1:
		in.fuzz(t, args[0])
	default:
		for _, arg := range args {
			if fn, ok := arg.(closure); ok {
				in.escape(fn, c)
			}
		}
	}
}

// start adds a subtest, or returns nil if it cannot be named.
func (in *interpreter) start(t *run, name value, at place, c circumstances) *run {
	known, ok := asText(name)
	if in.work += subtestWork; !ok || c.blind || in.exhausted() {
		t.open, t.uncounted = true, true
		return nil
	}
	// Started from inside another subtest, it shares that one's doubts, which c has dropped.
	foreign := t != c.test
	sub := &run{name: string(known), place: at, doubtful: c.doubtful || foreign, afterUncounted: t.uncounted}
	t.subtests = append(t.subtests, sub)
	t.open = t.open || c.repeated || foreign
	return sub
}

func (in *interpreter) fuzz(t *run, body value) {
	stored, _ := os.ReadDir(t.corpus) // most targets have none
	for _, entry := range stored {
		// Unlike those of subtests, these names are reported as they are.
		if name := entry.Name(); !entry.IsDir() && Rewrite(name) == name {
			t.subtests = append(t.subtests, &run{name: name})
		}
	}
	for _, seed := range t.subtests {
		in.runBody(seed, body, seed)
	}
}
