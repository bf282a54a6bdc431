package gotests

import "slices"

// A value is what an expr comes to: a text, a type, a *run, one of the types below, or nil when it is unknown.
type value any

// zero is the value of a field that a literal leaves out.
type zero struct{}

// position is the index of a slice's row.
type position struct {
	in *composite
	at int
}

// object is a struct, a slice or a map. Its elements are evaluated only when they are asked for.
type object struct {
	typ value
	// literal is nil when only the type is known.
	literal *composite
	frame   *frame
	// partial marks a table that may have more rows after those of its literal.
	partial bool
}

// closure is a function, with the variables around it or its receiver.
type closure struct {
	*function
	outer *frame
	self  value
}

// libraryMethod is a method that the testing package gives a *run, or testify a fixture.
type libraryMethod struct {
	of   value
	name string
}

// frame holds the parameters and loop variables of one call.
type frame struct {
	outer  *frame
	values map[*variable]value
}

func (in *interpreter) eval(e expr, f *frame) value {
	if e == nil || !in.descend() {
		return nil
	}
	defer in.ascend()
	switch e := e.(type) {
	case text, *namedType, *structType, *tableType:
		return e
	case *variable:
		return in.variable(e, e.change, f)
	case *global:
		if v, how := in.lookup(e); v != nil {
			return in.variable(v, how, nil)
		}
	case *concatenation:
		left, leftKnown := asText(in.eval(e.left, f))
		right, rightKnown := asText(in.eval(e.right, f))
		if leftKnown && rightKnown && len(left)+len(right) <= maxName {
			return left + right
		}
	case *selection:
		if !e.assignedFields[e.name] {
			return in.member(in.eval(e.of, f), e.name)
		}
	case *indexing:
		return in.index(in.eval(e.of, f), in.eval(e.index, f))
	case *composite:
		return object{typ: in.eval(e.typ, f), literal: e, frame: f}
	case instance:
		return object{typ: in.eval(e.typ, f)}
	case *function:
		return closure{function: e, outer: f}
	case *call:
		return in.result(e, f)
	}
	return nil
}

func asText(v value) (text, bool) {
	t, ok := v.(text)
	return t, ok || v == zero{}
}

func (in *interpreter) variable(v *variable, how change, f *frame) value {
	if how == overwritten {
		return nil
	}
	current, bound := f.lookup(v)
	if !bound {
		current = in.eval(v.value, f)
	}
	if how == unchanged {
		return current
	}
	if table, ok := current.(object); ok {
		table.partial = true
		return table
	}
	return nil
}

func (f *frame) lookup(v *variable) (value, bool) {
	for ; f != nil; f = f.outer {
		if found, ok := f.values[v]; ok {
			return found, true
		}
	}
	return nil, false
}

func (in *interpreter) underlying(typ value) value {
	for range maxDepth {
		named, ok := typ.(*namedType)
		if !ok {
			return typ
		}
		typ = in.eval(named.underlying, nil)
	}
	return nil
}

func (in *interpreter) member(of value, name string) value {
	switch of := of.(type) {
	case *run:
		return libraryMethod{of, name}
	case fixture:
		return in.fixtureMember(of, name)
	case object:
		if m := in.members(of.typ).byName[name]; m.method != nil && m.owner == of.typ {
			return closure{function: m.method, self: of}
		}
		return in.field(of, name)
	}
	return nil
}

func (in *interpreter) field(of object, name string) value {
	if of.literal == nil || of.literal.assignedFields[name] {
		return nil
	}
	index := -1
	if typ, ok := in.underlying(of.typ).(*structType); ok {
		index = slices.IndexFunc(typ.fields, func(f field) bool { return f.name == name })
	}
	for i, el := range of.literal.elements {
		if el.keyed && nameOf(el.key) == name || !el.keyed && i == index {
			return in.eval(el.value, of.frame)
		}
	}
	if index >= 0 {
		return zero{}
	}
	return nil
}

// nameOf returns the identifier that a key was. Only the literal's type tells a field's name from a variable's.
func nameOf(key expr) string {
	switch key := key.(type) {
	case *variable:
		return key.name
	case *global:
		return key.name
	}
	return ""
}

func (in *interpreter) index(of, index value) value {
	table, ok := of.(object)
	if !ok {
		if _, isText := of.(text); isText {
			return nil
		}
		return of // a generic type or function
	}
	if p, ok := index.(position); ok && p.in == table.literal {
		return in.row(table, p.at)
	}
	return nil
}

func (in *interpreter) row(table object, i int) value {
	row := in.eval(table.literal.elements[i].value, table.frame)
	if literal, ok := row.(object); ok && literal.typ == nil {
		if typ, ok := in.underlying(table.typ).(*tableType); ok {
			literal.typ = in.eval(typ.element, nil)
			return literal
		}
	}
	return row
}

// result evaluates a call for what it returns, without taking its steps.
func (in *interpreter) result(c *call, f *frame) value {
	switch callee := in.eval(c.callee, f).(type) {
	case closure:
		if result := in.eval(callee.result, newFrame(callee, in.arguments(c, f), c.spread)); result != nil {
			return result
		}
		if typ, ok := in.eval(callee.resultType, nil).(*namedType); ok {
			return object{typ: typ}
		}
	case libraryMethod:
		if fixture, ok := callee.of.(fixture); ok && callee.name == "T" {
			return *fixture.t
		}
	case *namedType:
		return in.converted(c, f)
	case nil:
		if isBuiltin(c.callee, "string") {
			return in.converted(c, f)
		}
	}
	return nil
}

// converted evaluates a conversion between string types.
func (in *interpreter) converted(c *call, f *frame) value {
	if len(c.args) == 1 {
		if t, ok := in.eval(c.args[0], f).(text); ok {
			return t
		}
	}
	return nil
}

func (in *interpreter) arguments(c *call, f *frame) []value {
	args := make([]value, len(c.args))
	for i, arg := range c.args {
		args[i] = in.eval(arg, f)
	}
	return args
}

func newFrame(c closure, args []value, spread bool) *frame {
	f := &frame{outer: c.outer, values: map[*variable]value{}}
	if c.receiver != nil {
		f.values[c.receiver] = c.self
	}
	for i, param := range c.params {
		if gathers := c.variadic && !spread && i == len(c.params)-1; i < len(args) && !gathers {
			f.values[param] = args[i]
		}
	}
	return f
}
