package gotests_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"footlight/discovery/golang/gotests"
	"footlight/discovery/tree"
)

const unit tree.ID = "unit"

var scenarios = []string{"functions", "tables", "doubts", "fixtures"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// extract writes a scenario as the module "cases", which requires testify as the Go example does.
func extract(t *testing.T, scenario string) (root string) {
	t.Helper()
	archive := must(txtar.ParseFile(filepath.Join("testdata", scenario+".txtar")))
	_, requirements, _ := strings.Cut(string(must(os.ReadFile("../../../examples/go/go.mod"))), "\n")
	archive.Files = append(archive.Files,
		txtar.File{Name: "go.mod", Data: []byte("module cases\n" + requirements)},
		txtar.File{Name: "go.sum", Data: must(os.ReadFile("../../../examples/go/go.sum"))})
	root = t.TempDir()
	if err := txtar.Write(archive, root); err != nil {
		t.Fatal(err)
	}
	return root
}

func discover(root, pkg string) []tree.Node {
	load := func(importPath string) (files []*gotests.File) {
		for _, path := range must(filepath.Glob(filepath.Join(root, strings.TrimPrefix(importPath, "cases/"), "*.go"))) {
			files = append(files, must(gotests.ParseFile(path, must(os.ReadFile(path)))))
		}
		return files
	}
	return gotests.Nodes(unit, load(pkg), load)
}

func nodesOf(src string) []tree.Node {
	return gotests.Nodes(unit, []*gotests.File{must(gotests.ParseFile("a_test.go", []byte(src)))}, nil)
}

// picture shows a node a line: its key, its name where that is not the key's end, its line, and whether it is open.
func picture(nodes []tree.Node) string {
	var out strings.Builder
	indents := map[tree.ID]string{}
	for _, n := range nodes {
		out.WriteString(indents[n.Parent] + n.Key)
		indents[n.ID] = indents[n.Parent] + "  "
		if !strings.HasSuffix("/"+n.Key, "/"+n.Name) {
			fmt.Fprintf(&out, " %q", n.Name)
		}
		if n.Path != "" {
			fmt.Fprintf(&out, " %s:%d", filepath.Base(n.Path), n.Line)
		}
		if n.Open {
			out.WriteString(" open")
		}
		out.WriteString("\n")
	}
	return out.String()
}

func TestNodes(t *testing.T) {
	for _, scenario := range scenarios {
		t.Run(scenario, func(t *testing.T) {
			root := extract(t, scenario)
			want := string(must(os.ReadFile(filepath.Join(root, "want"))))
			if diff := cmp.Diff(want, picture(discover(root, scenario))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestNodesAgreeWithGoTest(t *testing.T) {
	for _, scenario := range scenarios {
		t.Run(scenario, func(t *testing.T) {
			root := extract(t, scenario)
			unlisted := namesFromGoTest(t, filepath.Join(root, scenario))
			var open []string
			for _, n := range discover(root, scenario) {
				if !unlisted[n.Key] {
					t.Errorf("go test ran no %s", n.Key)
				}
				delete(unlisted, n.Key)
				if n.Open {
					open = append(open, n.Key+"/")
				}
			}
			for name := range unlisted {
				if !slices.ContainsFunc(open, func(parent string) bool { return strings.HasPrefix(name, parent) }) {
					t.Errorf("%s is neither listed nor below an open test", name)
				}
			}
		})
	}
}

func namesFromGoTest(t *testing.T, dir string) map[string]bool {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-json")
	cmd.Dir, cmd.Stderr = dir, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go test: %v\n%s", err, out)
	}
	names := map[string]bool{}
	for line := range bytes.Lines(out) {
		var event struct{ Action, Test string }
		if err := json.Unmarshal(line, &event); err != nil {
			t.Fatal(err)
		}
		if event.Action == "run" {
			names[event.Test] = true
		}
	}
	return names
}

func TestLocations(t *testing.T) {
	const src = "package p; func TestA(t *T) {\n" +
		"//line other.y:100\n" +
		"\t/* 😀é */ t.Run(`😀`, func(*T) {\n" +
		"\t})\n" +
		"\tfor _, name := range []string{`a\n" +
		"é`} { t.Run(name, nil) }\n" +
		"}\n"
	want := []tree.Location{
		{Path: "a_test.go", Line: 1, Column: 11, EndLine: 7, EndColumn: 1},
		{Path: "a_test.go", Line: 3, Column: 11, EndLine: 4, EndColumn: 3},
		{Path: "a_test.go", Line: 5, Column: 31, EndLine: 6, EndColumn: 2},
	}
	for name, src := range map[string]string{"clean": src, "CRLF": strings.ReplaceAll(src, "\n", "\r\n"), "BOM": "\uFEFF" + src} {
		var got []tree.Location
		for _, n := range nodesOf(src) {
			got = append(got, n.Location)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestSyntaxErrorNamesItsLine(t *testing.T) {
	_, err := gotests.ParseFile("a_test.go", []byte("package p\nfunc TestA(t *T) {"))
	if err == nil || !strings.HasPrefix(err.Error(), "a_test.go:2:") {
		t.Errorf("got %v", err)
	}
}

// large has n subtests of one name on one line, which is the worst case for numbering and for columns.
func large(n int) string {
	return "package p; func TestA(t *T) { rows := []struct{ name string }{" + strings.Repeat(`{"é"}, `, n) +
		"}; for i := range rows { t.Run(rows[i].name, func(*T) {}) } }"
}

func TestLargeTable(t *testing.T) {
	nodes := nodesOf(large(20_000))
	if last := nodes[len(nodes)-1]; len(nodes) != 20_001 || last.Key != "TestA/é#19999" || nodes[0].Open {
		t.Errorf("got %d nodes, the last being %s", len(nodes), last.Key)
	}
}

func BenchmarkLargeTable(b *testing.B) {
	for _, n := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			src := large(n)
			for b.Loop() {
				nodesOf(src)
			}
		})
	}
}

func TestEndlessTestIsCutShortAndSparesTheNext(t *testing.T) {
	nodes := nodesOf(`package p; var all = []string{"a", "b", "c", "d"}; func TestEndless(t *T) {` +
		strings.Repeat("for range all {", 30) + `t.Run("x", nil)` + strings.Repeat("}", 30) + `}
		func TestNext(t *T) { t.Run("sub", func(*T) {}) }`)
	if last := nodes[len(nodes)-1]; !nodes[0].Open || last.Key != "TestNext/sub" {
		t.Errorf("open is %v, and the last node is %s", nodes[0].Open, last.Key)
	}
}

func FuzzSource(f *testing.F) {
	for _, scenario := range scenarios {
		for _, file := range must(txtar.ParseFile(filepath.Join("testdata", scenario+".txtar"))).Files {
			f.Add(file.Data)
		}
	}
	f.Add([]byte(`package p; var a, b = b + b, a + a; type S struct{ *S }; func TestA(t *T) { t.Run(a, S{}.S) }`))
	f.Fuzz(func(t *testing.T, src []byte) {
		file, err := gotests.ParseFile("a_test.go", src)
		if err != nil {
			return
		}
		seen := map[tree.ID]bool{unit: true}
		for _, n := range gotests.Nodes(unit, []*gotests.File{file}, nil) {
			if seen[n.ID] || !seen[n.Parent] || n.ID != unit.Child(n.Key, 0) || n.Name == "" || n.Line < 1 || n.EndLine < n.Line {
				t.Fatalf("bad node %+v", n)
			}
			seen[n.ID] = true
		}
	})
}
