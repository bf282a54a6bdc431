package recorder

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// replayLimit is the time, in milliseconds, that a new test asks of its framework. Their defaults are for unit tests.
const replayLimit = 60000

// Recording is what the user did, from the page that it began on.
type Recording struct {
	// URL is as ui.open takes it.
	URL   string
	Steps []Step
	// viewport is the size of the page when the first step was taken. Another might lay it out otherwise.
	viewport size
	// Added are the names of the objects that are new in the map.
	Added []string
}

// Step is one statement of a test.
type Step struct {
	// method is called on the object, or on the page if there is none.
	method string
	object *object
	// other is the first argument, where that is an object. The rest are JavaScript.
	other *object
	args  []string
}

// String returns the statement, with the page as `page`.
func (s Step) String() string { return s.statement("page") }

func (s Step) statement(page string) string {
	find := func(o *object) string { return fmt.Sprintf("%s.object(%s)", page, quote(o.name)) }
	receiver, args := page, s.args
	if s.object != nil {
		receiver = find(s.object)
	}
	if s.other != nil {
		args = slices.Concat([]string{find(s.other)}, args)
	}
	call := fmt.Sprintf("await %s.%s(%s)", receiver, s.method, strings.Join(args, ", "))
	if s.method == verify {
		return "await snapshot(" + call + ");"
	}
	return call + ";"
}

// Imports are the names that the statements need of the footlight module.
func (r Recording) Imports() []string {
	if slices.ContainsFunc(r.Steps, func(s Step) bool { return s.method == verify }) {
		return []string{"snapshot", "ui"}
	}
	return []string{"ui"}
}

// Statements returns the lines of an async function, each indented and ended. They declare a constant named page.
func (r Recording) Statements(indent, page string) string {
	var code strings.Builder
	opened := quote(r.URL)
	if r.viewport.Width > 0 && r.viewport.Height > 0 {
		opened += fmt.Sprintf(", { viewport: { width: %d, height: %d } }", r.viewport.Width, r.viewport.Height)
	}
	fmt.Fprintf(&code, "%sconst %s = await ui.open(%s);\n", indent, page, opened)
	for _, step := range r.Steps {
		code.WriteString(indent + step.statement(page) + "\n")
	}
	return code.String()
}

// File returns a test file with the recording as its one test.
func (r Recording) File(framework project.Framework, title string) string {
	body := r.Statements("  ", "page")
	var test string
	switch framework.Name {
	case project.Jasmine:
		test = fmt.Sprintf("it(%s, async () => {\n%s  expect().nothing();\n}, %d);", quote(title), body, replayLimit)
	case project.QUnit:
		test = fmt.Sprintf("QUnit.test(%s, async (assert) => {\n  assert.timeout(%d);\n  assert.expect(0);\n%s});", quote(title), replayLimit, body)
	default:
		declare := "it"
		var options struct{ UI string }
		if json.Unmarshal(framework.Options, &options) == nil && (options.UI == "tdd" || options.UI == "qunit") {
			declare = "test"
		}
		test = fmt.Sprintf("%s(%s, async function () {\n  this.timeout(%d);\n%s});", declare, quote(title), replayLimit, body)
	}
	return fmt.Sprintf("import { %s } from \"footlight\";\n\n%s\n", strings.Join(r.Imports(), ", "), test)
}

// quote returns a JavaScript string.
func quote(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
