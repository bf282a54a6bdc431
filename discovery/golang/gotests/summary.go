package gotests

// An expr is an expression or a type, reduced to what can lead to a test's name. It is one of the types below
// that are marked so, or nil for all else. Pointers are left out: &x and *x are x.
type expr any

// text (an expr) is a string literal, and also the value of any string that is known.
type text string

// variable (an expr) is a declared name: of a variable, a parameter, a constant, a type or a function.
type variable struct {
	name string
	// value is what it was declared with. Parameters and the variables of loops get theirs from a frame.
	value  expr
	change change
	role   role
}

// change is the worst that happens to a variable anywhere after its declaration.
type change uint8

const (
	unchanged change = iota
	appendedTo
	overwritten
)

// role says whether subtests can be started through a variable. All uses of those that can are kept as steps.
type role uint8

const (
	bystander role = iota
	// testingParam is a *testing.T, *testing.F or testing.TB.
	testingParam
	// starter is a receiver, which may be a fixture, a closure that has steps, or another name for any of these.
	starter
)

// global (an expr) is a name that no function declares. It is looked up when the package's files come together.
type global struct {
	file *File
	// importPath is empty for a name without a qualifier.
	importPath, name string
}

// concatenation (an expr) is left + right.
type concatenation struct{ left, right expr }

// selection (an expr) is of.name.
type selection struct {
	of   expr
	name string
	// assignedFields has the name of each field that the enclosing declaration assigns to, in any struct.
	assignedFields map[string]bool
}

// indexing (an expr) is of[index], or a generic type or function with its type argument.
type indexing struct{ of, index expr }

// composite (an expr) is a composite literal.
type composite struct {
	file *File
	// typ is nil where the enclosing literal implies it.
	typ            expr
	elements       []element
	assignedFields map[string]bool
}

type element struct {
	key, value expr
	keyed      bool
	span
}

// instance (an expr) is some value of a type.
type instance struct{ typ expr }

// namedType (an expr) is a defined type. Its file is nil inside a function, where types have no methods.
type namedType struct {
	file       *File
	name       string
	underlying expr
}

// structType (an expr) has its fields in order.
type structType struct{ fields []field }

type field struct {
	name     string
	typ      expr
	embedded bool
}

// tableType (an expr) is a slice, an array or a map.
type tableType struct {
	element expr
	isMap   bool
	// sized marks an array that may have more elements than its literal.
	sized bool
}

// function (an expr) is a declared function, a method or a function literal.
type function struct {
	name string
	place
	receiver *variable
	params   []*variable
	variadic bool
	steps    []step
	// result is the returned expression, if the function has one result and one return statement.
	result     expr
	resultType expr
}

// A step is something that a function does with a starter of subtests. It is one of the types below.
type step any

// call (a step and an expr) is a call or a conversion.
type call struct {
	callee expr
	args   []expr
	spread bool
	// doubtful marks a call that may be left out, or be made out of its turn.
	doubtful bool
	place
}

// binding gives a variable its value at that moment, as a fixture's T changes with each subtest.
type binding struct{ *variable }

// escape is a use of a starter that cannot be followed, such as storing it.
type escape struct{ value expr }

// loop is a for statement. Its over is nil unless it is a range.
type loop struct {
	over       expr
	key, value *variable
	steps      []step
	// interrupted marks a loop that may skip rows or end early.
	interrupted bool
}
