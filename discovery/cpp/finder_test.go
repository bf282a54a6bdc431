package cpp_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery"
	"footlight/discovery/cpp"
	"footlight/discovery/golang"
	"footlight/discovery/project"
	"footlight/discovery/script"
	"footlight/discovery/tree"
)

const (
	glue = `function abort(what) { throw "Aborted(" + what } WebAssembly.instantiateStreaming(fetch("t.wasm"));`
	// application is a module with no functions, and module is one with GoogleTest's help in a custom section.
	application = "\x00asm\x01\x00\x00\x00\x03\x01\x00\x0a\x01\x00"
	module      = application + "\x00\x13\x12--gtest_list_tests"
	source      = `// TEST(Cart, Adds) {}
TEST(Cart, Adds) {
  auto text = R"x(})")x" "}"; char c = '}'; int n = 1'000;
}
TEST_P(Sizes,
       Fits) {
}
TYPED_TEST_P(Bag, DISABLED_Carries) {}
MAKE(Generated);
`
)

// lister stands for the browser.
type lister struct {
	calls atomic.Int32
	list  func(ctx context.Context) ([]discovery.Listed, error)
}

func (l *lister) List(ctx context.Context, _ *project.Unit) ([]discovery.Listed, error) {
	l.calls.Add(1)
	return l.list(ctx)
}

type fixture struct {
	*discovery.Workspace
	lister
	t   *testing.T
	dir string
}

func newFixture(t *testing.T, recorded string) *fixture {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	f := &fixture{t: t, dir: filepath.Join(t.TempDir(), "my shop")}
	f.write(".gitignore", "build", "footlight.json", `{"outputs": ["build/t.js"]}`, "build/t.wasm", module, "build/t.js", glue,
		"test/cart.cpp", source, "other/cart.cpp", "TEST(Cart, Adds) {}")
	f.list = func(context.Context) ([]discovery.Listed, error) {
		return []discovery.Listed{
			{Name: "Cart.Adds", File: recorded, Line: 2},
			{Name: "Small/Sizes.Fits/0", Value: "1", File: recorded, Line: 5},
			{Name: "Small/Sizes.Fits/1", Value: "4-byte object <00-00 00-00>", File: recorded, Line: 5},
			{Name: "My/Bag/0.DISABLED_Carries", Type: "int", File: recorded, Line: 20},
		}, nil
	}
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) write(namesAndTexts ...string) {
	for i := 0; i < len(namesAndTexts); i += 2 {
		path := filepath.Join(f.dir, namesAndTexts[i])
		f.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(namesAndTexts[i+1]), 0o644)))
	}
}

func (f *fixture) open(trusted bool, named ...string) {
	f.Workspace = discovery.New(discovery.Options{
		Folders: []string{f.dir}, Trusted: trusted, Named: named, Lister: &f.lister,
		Finders: []func() discovery.Finder{golang.NewFinder, cpp.NewFinder, script.NewFinder},
	})
}

func (f *fixture) scan(named ...string) {
	f.open(true, named...)
	f.must(f.Scan(f.t.Context()))
}

func (f *fixture) expect(want string) {
	f.t.Helper()
	var got strings.Builder
	for _, node := range f.Tree().Below(tree.Root) {
		got.WriteString("\n" + strings.Repeat("  ", len(f.Tree().Lineage(node.Parent))) + node.Name)
		if node.Line > 0 {
			fmt.Fprintf(&got, " %s:%d-%d", discovery.Rel(f.dir, node.Path), node.Line, node.EndLine)
		}
		if node.Unresolved {
			got.WriteString(" ?")
		}
		if node.Error != "" {
			got.WriteString(" ! " + node.Error)
		}
	}
	if diff := cmp.Diff(want, got.String()); diff != "" {
		f.t.Errorf("(-want +got)\n%s", diff)
	}
}

func (f *fixture) expectCalls(want int32) {
	f.t.Helper()
	if got := f.calls.Load(); got != want {
		f.t.Errorf("the program was run %d times, want %d", got, want)
	}
}

const listed = `
my shop
  build/t.js
    Cart
      Adds test/cart.cpp:2-4
    Sizes
      Fits test/cart.cpp:5-7
        Small/0 (1) test/cart.cpp:5-7
        Small/1 test/cart.cpp:5-7
    Bag
      DISABLED_Carries test/cart.cpp:8-8
        My/0 (int) test/cart.cpp:8-8`

func TestPathsAsTheCompilerSawThem(t *testing.T) {
	for _, recorded := range []string{"test/cart.cpp", "../test/cart.cpp", "/ci/job/test/cart.cpp", `C:\job\test\cart.cpp`} {
		f := newFixture(t, recorded)
		f.scan()
		f.expect(listed)
	}
}

func TestEachFormOfOutput(t *testing.T) {
	single := strings.Replace(glue, "t.wasm", base64.StdEncoding.EncodeToString([]byte(module)), 1)
	for name, files := range map[string][]string{
		"declared by its module": {"footlight.json", `{"outputs": ["build/t.wasm"]}`},
		"beside the application": {"footlight.json", `{"outputs": ["build"]}`, "build/app.wasm", application, "build/app.js", strings.Replace(glue, "t.wasm", "app.wasm", 1)},
		"a single file":          {"build/t.js", single, "build/t.wasm", "left over"},
		"with CRLF and a BOM":    {"test/cart.cpp", "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "test/cart.cpp")
			f.write(files...)
			f.scan()
			f.expect(listed)
		})
	}
}

func TestNames(t *testing.T) {
	f := newFixture(t, "test/cart.cpp")
	f.write("build/t.data", "abc", "build/t.js", glue+`load("t.data", {"remote_package_size": 3})`)
	for name, want := range map[string]string{
		"build/t.js": "build/t.js", "build/t.wasm": "build/t.js", "build/t.data": "build/t.js",
		"test/cart.cpp": "Cart Sizes Bag", "test/cart.cpp:3": "Cart.Adds", "test/cart.cpp:6": "Small/Sizes.Fits/0 Small/Sizes.Fits/1",
		"test": "Cart.Adds Small/Sizes.Fits/0 Small/Sizes.Fits/1 My/Bag/0.DISABLED_Carries",
	} {
		f.scan(name)
		ids, err := f.Resolve()
		f.must(err)
		var keys []string
		for _, id := range ids {
			node, _ := f.Tree().Node(id)
			keys = append(keys, node.Key)
		}
		if got := strings.Join(keys, " "); got != want {
			t.Errorf("%s names %q, want %q", name, got, want)
		}
	}
	f.expectCalls(1)
}

func TestListingNeedsTrustAndIsKeptByContent(t *testing.T) {
	f := newFixture(t, "test/cart.cpp")
	f.open(false)
	f.must(f.Scan(t.Context()))
	f.expect("\nmy shop ?\n  build/t.js")
	f.expectCalls(0)

	f.must(f.Trust(t.Context()))
	f.expect(listed)
	f.write("build/t.wasm", module, "build/t.js", glue)
	f.scan()
	f.expectCalls(1)

	f.write("build/t.wasm", module+"\x00\x02\x01x", "build/t.js", glue)
	f.must(f.Refresh(t.Context(), nil))
	f.expectCalls(2)
}

func TestEditsDoNotWaitForAListing(t *testing.T) {
	f := newFixture(t, "test/cart.cpp")
	f.scan()
	began := make(chan struct{})
	f.list = func(ctx context.Context) ([]discovery.Listed, error) {
		close(began)
		<-ctx.Done()
		return nil, ctx.Err()
	}
	f.write("build/t.wasm", module, "build/t.js", glue+";")
	var run sync.WaitGroup
	run.Go(func() { _ = f.Refresh(t.Context(), nil) })
	t.Cleanup(run.Wait)
	<-began
	f.SetBuffer(filepath.Join(f.dir, "test/cart.cpp"), []byte(source[strings.Index(source, "\n")+1:]))
	f.must(f.Ready(t.Context()))
	f.expect(strings.NewReplacer("2-4", "1-3", "5-7", "4-6", "8-8", "7-7").Replace(listed))
}

func TestAFailedListingIsAnErrorAndIsTriedAgain(t *testing.T) {
	f := newFixture(t, "test/cart.cpp")
	working := f.list
	f.list = func(context.Context) ([]discovery.Listed, error) { return nil, errors.New("it aborted") }
	f.scan()
	f.expect("\nmy shop\n  build/t.js ! listing the tests of build/t.js: it aborted")
	f.list = working
	f.must(f.Refresh(t.Context(), nil))
	f.expect(listed)
}

func TestFilesThatAreNoTestProgramsGetOneError(t *testing.T) {
	f := newFixture(t, "")
	f.write("build/t.wasm", application)
	f.scan()
	f.expect("\nmy shop\n  build/t.js ! build/t.js: this Emscripten program is not linked with GoogleTest")

	f.write("footlight.json", "{}", "a.test.wasm", application, "b.test.wasm", "text")
	f.scan()
	f.expect("\na.test.wasm ! a.test.wasm: " + discovery.ErrForeign.Error() + "\nb.test.wasm ! b.test.wasm: not a WebAssembly module")
}
