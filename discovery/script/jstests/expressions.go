package jstests

import "strings"

// expression reads up to a comma, or to the end of the statement.
func (r *reader) expression() (v value) {
	r.nested(func() { v = r.operations() })
	return v
}

func (r *reader) operations() value {
	first := r.at
	v := r.operand()
	// onlySums stays true while the operators are those whose precedence cannot matter.
	for onlySums := true; ; {
		op := r.peek()
		switch {
		case r.typed && (op == "as" || op == "satisfies") && !r.list[r.at].newline:
			r.next()
			r.skipType()
		case op == "?":
			r.next()
			either := r.expression()
			if !r.eat(":") {
				return nil
			}
			// Of a ? b : c, the chain goes on with c, so that a long one needs no recursion.
			v, onlySums = sameRole(either, r.operand()), false
		case op == "," || op == ";" || op == ":" || op == "@" || r.kind() != operator && op != "in" && op != "instanceof":
			return v
		case isAssignment(op):
			assigned := r.at == first+1 && r.list[first].kind == word
			r.next()
			if v = r.expression(); op != "=" {
				v = nil
			}
			if assigned {
				r.assign(r.text(first), v)
			}
			return v
		default:
			r.next()
			right := r.operand()
			if onlySums = onlySums && op == "+"; onlySums {
				v = join(v, right)
			} else if _, provided := v.(api); !provided || op != "||" && op != "??" {
				v = nil
			}
		}
	}
}

func isAssignment(op string) bool {
	return op == "=" || strings.HasSuffix(op, "=") && op[0] != '=' && op[0] != '!'
}

// sameRole knows a choice such as that between it and it.skip.
func sameRole(a, b value) value {
	first, firstOK := a.(api)
	second, secondOK := b.(api)
	first.of &= second.of
	if second.of = first.of; firstOK && secondOK && first == second {
		return first
	}
	return nil
}

// assign forgets a variable's value, since the assignment may be in a branch or a loop. A framework's function is kept.
func (r *reader) assign(name string, v value) {
	if _, provided := v.(api); !provided {
		v = nil
	}
	if owner := r.scope.owner(name); owner != nil {
		owner.names[name] = v
	}
}

// operand reads a value with its prefix operators, members and calls.
func (r *reader) operand() value {
	prefixed := false
	for {
		switch op := r.peek(); {
		case op == "<" && r.skipAngles():
		case op == "-" && !prefixed && r.list[r.at+1].kind == number:
			r.next()
			if n, ok := r.chain().(scalar); ok && n != "0" {
				return "-" + n
			}
			return nil
		case op == "await", op == "async" && (r.beforeWord() || r.text(r.following()) == "(" || r.text(r.following()) == "<"):
			r.next()
		case op == "new", op == "typeof", op == "void", op == "delete", op == "throw", op == "yield",
			r.kind() == operator && op != "," && op != ";" && op != ":":
			if r.next(); (op == "++" || op == "--") && r.kind() == word {
				r.assign(r.peek(), nil)
			}
			prefixed = true
		case prefixed:
			r.chain()
			return nil
		default:
			return r.chain()
		}
	}
}

func (r *reader) chain() value {
	first := r.at
	v := r.primary()
	for r.at > first {
		switch op := r.peek(); {
		case op == "." || op == "?.":
			if r.next(); r.kind() == property {
				v = member(v, r.next())
			}
		case op == "(":
			v = r.call(v, first)
		case op == "[":
			v = r.index(v)
		case op == "`":
			v = r.tagged(v)
		case (op == "++" || op == "--") && !r.list[r.at].newline:
			r.assign(r.text(r.at-1), nil)
			r.next()
			v = nil
		case op == "!" && !r.list[r.at].newline:
			r.next()
		case op != "<" || !r.typed || !r.skipTypeArguments():
			return v
		}
	}
	return v
}

func (r *reader) tagged(tag value) value {
	rows := r.table()
	if a, ok := tag.(api); ok && a.next >= takesEach {
		return a.given(rows)
	}
	r.doubt()
	return nil
}

func (r *reader) skipTypeArguments() bool {
	start := r.at
	if r.skipAngles() && (r.is("(") || r.is("`")) {
		return true
	}
	r.at = start
	return false
}

func (r *reader) index(of value) value {
	if key, ok := r.parenthesized().(text); ok {
		return member(of, string(key))
	}
	// The likes of QUnit[supported ? "test" : "skip"] register something.
	if a, ok := of.(api); ok && (a.registers() || a == qunitLibrary) {
		return borrowed{"test"}
	}
	return nil
}

func (r *reader) primary() value {
	switch r.kind() {
	case quoted:
		return text(unquote(r.next()))
	case number:
		return numeral(r.next())
	case template:
		return r.template()
	case element:
		r.doubt()
		r.next()
	case pattern, property:
		r.next()
	case word:
		return r.word()
	case bracket:
		switch r.peek() {
		case "[":
			return r.array()
		case "{":
			return r.object()
		}
		if f := r.arrow(); f != nil {
			return f
		}
		return r.parenthesized()
	}
	return nil
}

func (r *reader) word() value {
	if r.text(r.following()) == "=>" {
		return r.arrow()
	}
	switch name := r.next(); name {
	case "function":
		if r.eat("*"); r.kind() != word {
			return r.function()
		}
		var f value
		r.scoped(func() {
			r.scope.declare(r.next(), nil)
			f = r.function()
		})
		return f
	case "class":
		for !r.done() && !r.is("{") && !r.is(";") {
			if !r.skipAngles() {
				r.next()
			}
		}
		if r.is("{") {
			r.unsure++
			r.object()
			r.unsure--
		}
		return nil
	default:
		if name == "import" && r.is("(") && r.list[r.at+1].kind == quoted && unquote(r.text(r.at+1)) == moduleName {
			r.next()
			return imported(moduleName)
		}
		return r.scope.lookup(name)
	}
}

// parenthesized returns the last value in a group, as in a bundler's (0, library.name).
func (r *reader) parenthesized() (v value) {
	r.items(func() { v = r.expression() })
	return v
}

func (r *reader) template() value {
	var v value = text("")
	r.inside(func() {
		for !r.done() {
			if r.kind() == chunk {
				v = join(v, text(unescape(r.next())))
			} else {
				v = join(v, r.parenthesized())
			}
		}
	})
	return v
}

// values reads arguments or elements, and reports whether their number is known.
func (r *reader) values() (values []value, counted bool) {
	counted = true
	r.items(func() {
		counted = counted && !r.is("...")
		if v := r.expression(); counted {
			values = append(values, v)
		}
	})
	return values, counted
}

func (r *reader) array() value {
	if values, counted := r.values(); counted {
		return list(values)
	}
	return nil
}

// object reads an object literal or the body of a class.
func (r *reader) object() value {
	o, known := &object{values: map[string]value{}}, true
	r.items(func() {
		var key, v value
		switch kind, name := r.kind(), r.next(); {
		case name == "..." || name == "=":
			r.expression()
		case kind == quoted:
			key = text(unquote(name))
		case kind == number:
			key = numeral(name)
		case kind == word:
			key = text(name)
		}
		name, named := printed(key)
		switch {
		case r.eat(":"):
			v = r.expression()
		case r.is("(") || r.is("<"):
			v = r.function()
		case r.is(",") || r.done():
			v = r.scope.lookup(name)
		default: // a modifier, such as async
			known = known && named
			return
		}
		r.bundled(key, v)
		if _, again := o.values[name]; !again {
			o.keys = append(o.keys, name)
		}
		o.values[name], known = v, known && named
	})
	if !known {
		return nil
	}
	return o
}

// function passes over a function from its parameters on. It gives nothing for a signature without a body.
func (r *reader) function() value {
	if r.skipAngles(); !r.is("(") {
		return nil
	}
	parameters := r.at
	r.next()
	if r.skipAnnotation(); !r.is("{") {
		return nil
	}
	return r.functionBody(parameters)
}

// arrow passes over an arrow function, if one comes next.
func (r *reader) arrow() value {
	parameters := r.at
	if r.next(); r.typed {
		r.skipAnnotation()
	}
	if !r.eat("=>") {
		r.at = parameters
		return nil
	}
	return r.functionBody(parameters)
}

func (r *reader) functionBody(parameters int) *function {
	if hoisted := r.literalAt[parameters]; hoisted != nil {
		r.at = hoisted.end
		return hoisted
	}
	f := &function{parameters: parameters, body: r.at, scope: r.scope}
	if !r.eat("{") {
		r.skipExpression()
	}
	f.end = r.at
	r.functions, r.literalAt[parameters] = append(r.functions, f), f
	return f
}
