package jstests

// reader follows the code that runs while a file loads. It reads loosely: what it does not understand
// has no value, and is passed over.
type reader struct {
	cursor
	registry
	typed bool
	scope *scope
	// functions are all the literals met so far, and literalAt has them by their first token.
	functions []*function
	literalAt map[int]*function
	depth     int
	problem   *problem
}

// readScripts reads each script, and then looks for tests in the functions that it did not follow.
func (r *reader) readScripts() {
	r.scope, r.literalAt = &scope{}, map[int]*function{}
	for r.at < len(r.list) {
		r.inside(r.statements)
	}
	r.unsure++
	for i := 0; i < len(r.functions) && !r.hasTests; i++ {
		r.run(r.functions[i], nil)
	}
}

// nested runs read one level deeper, or passes over the rest of the group if that is too deep.
func (r *reader) nested(read func()) {
	if r.depth++; r.problem == nil && max(r.depth, r.scope.depth) > 2*maxNesting {
		r.problem = tooDeep(int(r.list[r.at].start))
	}
	if r.problem == nil {
		read()
	}
	for r.problem != nil && !r.done() {
		r.next()
	}
	r.depth--
}

// inside reads the content of the group at the cursor, and moves past it.
func (r *reader) inside(read func()) {
	after := r.following()
	r.at++
	r.nested(read)
	r.at = after
}

// items reads each item of a group that is a list with commas.
func (r *reader) items(read func()) {
	r.inside(func() {
		for !r.done() {
			start := r.at
			if read(); !r.eat(",") && r.at == start {
				r.next()
			}
		}
	})
}

func (r *reader) scoped(read func()) {
	r.scope = r.scope.inner()
	read()
	r.scope = r.scope.outer
}

func (r *reader) statements() {
	r.hoist()
	for !r.done() {
		r.statement()
	}
}

// hoist declares the names that hide outer ones from the start of the block.
func (r *reader) hoist() {
	start := r.at
	for !r.done() {
		declared := r.text(r.at-1) == "declare"
		starts := r.at == start || r.list[r.at].newline || r.text(r.at-1) == ";" || r.text(r.at-1) == "}" || r.list[r.at-1].kind == word
		switch keyword := r.next(); {
		case declared || !starts:
		case keyword == "import":
			r.importClause()
		case keyword == "function":
			if r.eat("*"); r.kind() == word {
				name := r.next()
				declared := r.function()
				if f, ok := declared.(*function); ok {
					f.name = name
				}
				r.scope.declare(name, declared)
			}
		case keyword == "class" && r.kind() == word:
			r.scope.declare(r.peek(), class{r.peek()})
		case (keyword == "let" || keyword == "const" || keyword == "var") && r.kind() == word:
			if _, again := r.scope.names[r.peek()]; !again {
				r.scope.declare(r.peek(), nil)
			}
		}
	}
	r.at = start
}

func (r *reader) statement() {
	start := r.at
	switch r.peek() {
	case "{":
		r.scoped(func() { r.inside(r.statements) })
	case "var", "let", "const":
		r.next()
		r.declarations()
	case "if":
		r.branches()
	case "for", "while", "do":
		r.loop()
	case "catch":
		r.next()
		r.scoped(func() {
			if r.is("(") {
				r.parameters(nil)
			}
			r.nested(r.statement)
		})
	case "function":
		r.primary()
	case "import":
		r.next()
		r.importClause()
	case "export", "default", "else", "try", "finally", "return", "case", ";", ":":
		r.next()
	default:
		if !r.typed || !r.skipTypeDeclaration() {
			for r.expression(); r.eat(","); {
				r.expression()
			}
		}
	}
	if r.at == start {
		r.next()
	}
}

// branches takes every branch, since which tests they hold is worth a guess.
func (r *reader) branches() {
	for r.eat("if") {
		if r.is("(") {
			r.parenthesized()
		}
		r.nested(r.statement)
		if r.eat(";"); !r.eat("else") {
			return
		}
	}
	r.nested(r.statement)
}

func (r *reader) loop() {
	r.unsure++
	r.scoped(func() {
		if r.next() != "do" {
			if r.eat("await"); r.is("(") {
				r.inside(r.statements)
			}
		}
		r.nested(r.statement)
	})
	r.unsure--
}

func (r *reader) skipTypeDeclaration() bool {
	if !r.beforeWord() {
		return false
	}
	switch r.peek() {
	case "type":
		r.next()
		r.next()
		r.skipAngles()
		if r.eat("=") {
			r.skipType()
		}
	case "interface", "enum", "declare":
		r.next()
		r.skipExpression()
	default:
		return false
	}
	return true
}

func (r *reader) declarations() {
	for more := true; more && !r.done(); more = r.eat(",") {
		target := r.at
		r.next()
		r.eat("!")
		r.skipAnnotation()
		var v value
		if r.eat("=") {
			v = r.expression()
		}
		if f, ok := v.(*function); ok && f.parameters == target+2 && r.list[target].kind == word {
			f.name = r.text(target)
		}
		after := r.at
		r.at = target
		r.bind(v)
		r.at = after
	}
}

// bind declares the name or pattern at the cursor.
func (r *reader) bind(v value) {
	switch {
	case r.is("{"):
		r.items(func() {
			key := r.peek()
			if r.text(r.following()) == ":" {
				r.next()
				r.next()
			}
			r.bindItem(member(v, key))
		})
	case r.is("["):
		r.parameters(nil)
	case r.kind() == word:
		r.scope.declare(r.next(), v)
	}
}

func (r *reader) bindItem(v value) {
	if r.eat("...") {
		v = nil
	}
	r.bind(v)
	r.eat("?")
	r.skipAnnotation()
	r.skipExpression()
}

func (r *reader) parameters(arguments []value) {
	r.items(func() {
		var v value
		if len(arguments) > 0 && !r.is("this") {
			v, arguments = arguments[0], arguments[1:]
		}
		r.bindItem(v)
	})
}

// importClause declares what a statement imports. The cursor is after the keyword.
func (r *reader) importClause() {
	start := r.at
	specifier, ok := r.skipToSpecifier()
	if !ok {
		if r.at = start; r.kind() == word { // TypeScript's import name = require(…)
			r.declarations()
		}
		return
	}
	end, exports := r.at, imported(specifier)
	for r.at = start; r.at < end-1; {
		switch {
		case r.is("{"):
			r.items(func() {
				name := r.next()
				local := name
				if r.eat("as") {
					local = r.next()
				}
				r.declareImport(local, member(exports, name))
			})
		case r.kind() == word:
			r.declareImport(r.next(), exports)
		default:
			r.next()
		}
	}
	r.at = end
	r.next()
}

// run reads a function's body as if it were called here.
func (r *reader) run(f *function, arguments []value) {
	if f.read {
		r.doubt()
		return
	}
	f.read = true
	at, outer := r.at, r.scope
	r.at, r.scope = f.parameters, f.scope.inner()
	if r.is("(") {
		r.parameters(arguments)
	} else {
		r.bind(argument(arguments, 0))
	}
	if r.at = f.body; r.is("{") {
		r.inside(r.statements)
	} else {
		r.expression()
	}
	r.at, r.scope = at, outer
}

func argument(arguments []value, i int) value {
	if i < len(arguments) {
		return arguments[i]
	}
	return nil
}
