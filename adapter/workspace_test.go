package adapter_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.lsp.dev/uri"

	"footlight/adapter"
	"footlight/adapter/lspclient"
	"footlight/discovery"
)

func TestDiscoverPlacesEachTest(t *testing.T) {
	e, dir := open(t, files{"cart/a_test.go": goTests("func TestA(t *testing.T) {\n}")})
	nodes, err := e.Discover(e.ctx)
	e.must(err)
	var kinds []string
	parent := ""
	for _, node := range nodes {
		equal(t, node.Parent, parent)
		kinds, parent = append(kinds, node.Kind), node.ID
	}
	equal(t, kinds, []string{"project", "package", "test"})

	test := e.node("TestA")
	equal(t, test.File, "cart/a_test.go")
	equal(t, test.URI.FsPath(), filepath.Join(dir, "cart", "a_test.go"))
	equal(t, []int{test.Line, int(test.Range.Start.Line), int(test.Range.End.Line)}, []int{7, 6, 7})
}

func TestTreeFollowsBuffersInOrder(t *testing.T) {
	e, dir := open(t, files{"a_test.go": goTests("func TestSaved(t *testing.T) {}")})
	path := filepath.Join(dir, "a_test.go")
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:1", "text": goTests("")}})
	e.notify("textDocument/didOpen", object{"textDocument": document(path, object{"text": goTests("func TestOpened(t *testing.T) {}")})})
	e.awaitTests("TestOpened")

	for version := 1; version <= 2000; version++ {
		e.notify("textDocument/didChange", object{
			"textDocument":   document(path, object{"version": version}),
			"contentChanges": []object{{"text": goTests(fmt.Sprintf("func Test%d(t *testing.T) {}", version))}},
		})
	}
	equal(t, e.node("Test2000").Line, 7)
	e.awaitTests("Test2000")

	e.notify("textDocument/didClose", object{"textDocument": document(path, object{})})
	e.awaitTests("TestSaved")
}

func TestARangeIsNotTakenForTheWholeDocument(t *testing.T) {
	e, dir := open(t, files{"a_test.go": goTests("func TestSaved(t *testing.T) {}")})
	at := object{"line": 0, "character": 0}
	e.notify("textDocument/didChange", object{
		"textDocument":   document(filepath.Join(dir, "a_test.go"), object{"version": 1}),
		"contentChanges": []object{{"range": object{"start": at, "end": at}, "text": "package shop\n"}},
	})
	e.await("the complaint", func(v *view) bool { return len(v.Logged) == 1 })
	equal(t, e.node("TestSaved").Line, 7)
}

func TestTreeFollowsTheDisk(t *testing.T) {
	e, dir := open(t, files{"a_test.go": goTests("func TestA(t *testing.T) {}")})
	e.awaitTests("TestA")
	write(t, dir, files{"more/b_test.go": goTests("func TestB(t *testing.T) {}")})
	e.awaitTests("TestA", "TestB")
	e.must(os.Remove(filepath.Join(dir, "a_test.go")))
	e.awaitTests("TestB")
}

func TestFoldersComeAndGo(t *testing.T) {
	e, first := open(t, files{"a_test.go": goTests("func TestA(t *testing.T) {}")})
	second := module(t, files{"go.mod": "module example.com/other\n", "b_test.go": goTests("func TestB(t *testing.T) {}")})
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": lspclient.Folders(second)}})
	e.awaitTests("TestA", "TestB")
	equal(t, e.node("TestB").File, "b_test.go")
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": lspclient.Folders(first)}})
	e.awaitTests("TestB")
}

func TestAPlainEditorNamesOneRootAndGetsNoTree(t *testing.T) {
	e := start(t, object{"rootUri": uri.File(module(t, files{"a_test.go": goTests("func TestA(t *testing.T) {}")}))})
	equal(t, e.node("TestA").File, "a_test.go")
	equal(t, now(e, func(v *view) int { return len(v.Nodes) }), 0)
}

// spy keeps the workspace that the server makes, and its options.
type spy struct {
	options   discovery.Options
	workspace *discovery.Workspace
}

func (s *spy) install(o *adapter.Options) {
	create := o.NewWorkspace
	o.NewWorkspace = func(options discovery.Options) *discovery.Workspace {
		s.options, s.workspace = options, create(options)
		return s.workspace
	}
}

func TestTrust(t *testing.T) {
	dir := module(t, files{"a_test.go": goTests("func TestA(t *testing.T) {}")})
	for name, c := range map[string]struct {
		options any
		then    func(*editor)
		trusted bool
	}{
		"not by default":    {},
		"not by a string":   {options: object{"trusted": "false"}},
		"not by warming":    {then: func(e *editor) { e.notify("footlight/warm", nil) }},
		"by the option":     {options: object{"trusted": true}, trusted: true},
		"by a notification": {then: func(e *editor) { e.notify("footlight/trust", nil) }, trusted: true},
		"by a run":          {then: func(e *editor) { _, _ = e.Run(e.ctx, object{"include": []string{"gone"}}) }, trusted: true},
	} {
		t.Run(name, func(t *testing.T) {
			var made spy
			e := start(t, object{"rootUri": uri.File(dir), "initializationOptions": c.options}, made.install)
			if c.then != nil {
				c.then(e)
			}
			e.node("TestA")
			e.must(e.Quit(e.ctx))
			equal(t, made.workspace.Trusted(), c.trusted)
		})
	}
}

func TestTheWorkspacesWarningsAreShown(t *testing.T) {
	var made spy
	e := start(t, object{}, made.install)
	made.options.Notify("cannot watch caf\xe9")
	e.await("the warning", func(v *view) bool { return slices.Equal(v.Shown, []string{"cannot watch caf\uFFFD"}) })
}
