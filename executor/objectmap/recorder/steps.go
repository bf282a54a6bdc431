package recorder

import (
	"cmp"
	"slices"

	"footlight/executor/browser"
)

// The methods that the recorder treats apart.
const (
	click       = "click"
	doubleClick = "doubleClick"
	hover       = "hover"
	typeKeys    = "type"
	fill        = "fill"
	press       = "press"
	choose      = "select"
	upload      = "upload"
	verify      = "data"
)

// steps folds what the user does into the statements that they mean by it.
type steps struct {
	list   []Step
	onStep func(number int, step Step)
}

// drop removes the last step if it calls one of the methods on the object.
func (s *steps) drop(on *object, methods ...string) (Step, bool) {
	if len(s.list) == 0 {
		return Step{}, false
	}
	last := s.list[len(s.list)-1]
	if last.object != on || !slices.Contains(methods, last.method) {
		return Step{}, false
	}
	s.list = s.list[:len(s.list)-1]
	return last, true
}

// add takes a step. One that goes on revises the edit that was last added.
func (s *steps) add(step Step, goesOn bool) {
	switch step.method {
	case doubleClick:
		second, ok := s.drop(step.object, click)
		if !ok {
			return
		}
		s.drop(step.object, click)
		step.args = second.args
	case typeKeys, fill:
		// A click only puts the caret into a field, unless it opens a list.
		for dropped := step.object.Role != "combobox"; dropped; {
			_, dropped = s.drop(step.object, click, doubleClick)
		}
		// Typing that begins anew follows text that the page has taken away.
		if goesOn || step.method == fill {
			s.drop(step.object, typeKeys, fill)
		}
	case choose, hover:
		s.drop(step.object, step.method)
	}
	s.list = append(s.list, step)
	if s.onStep != nil {
		s.onStep(len(s.list), step)
	}
}

// retractClick takes back the last step if it is a click.
func (s *steps) retractClick() {
	if len(s.list) > 0 {
		s.drop(s.list[len(s.list)-1].object, click)
	}
}

// objects returns those that the steps use, each once.
func (s *steps) objects() []*object {
	var used []*object
	for _, step := range s.list {
		for _, o := range []*object{step.object, step.other} {
			if o != nil && !slices.Contains(used, o) {
				used = append(used, o)
			}
		}
	}
	return used
}

// secrets gives each field that takes a secret an environment variable, since two may take different ones.
type secrets struct {
	variables []string
	// A field is known by its object, or by its element, which is another object once its password is shown.
	ofObject  map[*object]string
	ofElement map[browser.Element]string
}

func newSecrets() secrets {
	return secrets{ofObject: map[*object]string{}, ofElement: map[browser.Element]string{}}
}

func (s *secrets) variable(kind string, field *object, element browser.Element) string {
	name := cmp.Or(s.ofObject[field], s.ofElement[element])
	if name == "" {
		name = numbered(kind, "_", func(name string) bool { return slices.Contains(s.variables, name) })
		s.variables = append(s.variables, name)
	}
	s.ofObject[field], s.ofElement[element] = name, name
	return name
}
