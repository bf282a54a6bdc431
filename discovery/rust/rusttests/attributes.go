package rusttests

import (
	"slices"
	"strconv"
	"strings"
)

// meta is an attribute, or one of its arguments: `name`, `name = "value"` or `name(args)`.
type meta struct {
	// name is the last of a path's names, and qualified is set if there were others.
	name      string
	qualified bool
	value     string
	args      []meta
}

// metas reads a list with commas.
func metas(c cursor) []meta {
	var list []meta
	for c.more() {
		var m meta
		for c.more() && !c.accept(",") {
			switch c.peek().kind {
			case word:
				m.name, m.qualified = c.skip(), m.name != ""
			case literal:
				m.value = unquote(c.skip())
			case group:
				m.args = metas(c.enter())
			case mark:
				c.skip()
			}
		}
		list = append(list, m)
	}
	return list
}

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return strings.Trim(strings.Trim(strings.TrimPrefix(text, "r"), "#"), `"`)
}

// truth is a condition's. Its values are ordered so that `all` is their least and `any` their greatest.
type truth int

const (
	no truth = iota - 1
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// Features reports whether a feature of the package is on. Nil leaves them all in doubt.
type Features func(name string) bool

// holds evaluates a condition for a test build for wasm32-unknown-unknown.
// What flags or a build script may set is left in doubt.
func (on Features) holds(m meta) truth {
	switch m.name {
	case "all":
		all := yes
		for _, arg := range m.args {
			all = min(all, on.holds(arg))
		}
		return all
	case "any", "not":
		some := no
		for _, arg := range m.args {
			some = max(some, on.holds(arg))
		}
		if m.name == "not" {
			return -some
		}
		return some
	case "feature":
		if on != nil {
			return truthOf(on(m.value))
		}
	case "test", "true":
		return yes
	case "false", "unix", "windows", "doc", "doctest", "miri":
		return no
	case "target_arch":
		return truthOf(m.value == "wasm32")
	case "target_family":
		return truthOf(m.value == "wasm")
	case "target_os", "target_vendor":
		return truthOf(m.value == "unknown")
	case "target_env", "target_abi":
		return truthOf(m.value == "")
	case "target_pointer_width":
		return truthOf(m.value == "32")
	case "target_endian":
		return truthOf(m.value == "little")
	}
	return maybe
}

// expand replaces each cfg_attr with the attributes that it may stand for.
func (on Features) expand(attributes []meta) []meta {
	var expanded []meta
	for _, m := range attributes {
		if m.name != "cfg_attr" {
			expanded = append(expanded, m)
		} else if len(m.args) > 0 && on.holds(m.args[0]) != no {
			expanded = append(expanded, on.expand(m.args[1:])...)
		}
	}
	return expanded
}

// excludes reports whether expanded attributes are sure to take their item out of the build.
func (on Features) excludes(attributes []meta) bool {
	return slices.ContainsFunc(attributes, func(m meta) bool {
		return m.name == "cfg" && len(m.args) == 1 && on.holds(m.args[0]) == no
	})
}
