package discovery_test

import (
	"fmt"
	"strings"
	"testing"

	"footlight/discovery/tree"
)

// largeFixture has 100,000 tests in 10,000 files and 1,000 packages.
func largeFixture(b *testing.B) *fixture {
	f := newFixture(b, shopModule)
	for file := range 10_000 {
		f.write(fmt.Sprintf("p%d/f%d_test.go", file/10, file), tenTests(file))
	}
	return f
}

func tenTests(file int) string {
	var text strings.Builder
	text.WriteString("//go:build js\n\npackage p\n\nimport \"testing\"\n")
	for test := range 10 {
		fmt.Fprintf(&text, "\nfunc Test%d_%d(t *testing.T) {\n\tif 1+1 != 2 {\n\t\tt.Fatal(\"no\")\n\t}\n}\n", file, test)
	}
	return text.String()
}

func BenchmarkSmallPackage(b *testing.B) {
	f := newFixture(b, oneTest).scan()
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			f.scan()
		}
	})
	b.Run("refresh", func(b *testing.B) { f.benchmarkRefresh(b, "cart") })
}

func (f *fixture) benchmarkRefresh(b *testing.B, name string) {
	include := []tree.ID{f.node(name).ID}
	for b.Loop() {
		f.must(f.Refresh(b.Context(), include))
	}
}

func BenchmarkLargeWorkspace(b *testing.B) {
	f := largeFixture(b).scan()
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			f.scan()
		}
	})
	b.Run("keystroke", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			f.edit("p0/f0_test.go", tenTests(10_000+i))
		}
	})
	b.Run("keystroke in the header", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			f.edit("p0/f0_test.go", fmt.Sprintf("// %d\n\n%s", i, tenTests(0)))
		}
	})
	b.Run("refresh", func(b *testing.B) { f.benchmarkRefresh(b, "p1") })
}

func BenchmarkLargeScriptProject(b *testing.B) {
	tests := func(file int) string {
		return fmt.Sprintf("import { add } from './add';\ndescribe('file %d', () => {\n%s});\n", file,
			strings.Repeat("  it('adds', () => {\n    const el: HTMLElement = document.createElement('p');\n    add(el, 1);\n  });\n", 10))
	}
	f := newFixture(b, mochaPackage)
	for file := range 10_000 {
		f.write(fmt.Sprintf("p%d/f%d.test.ts", file/100, file), tests(file))
	}
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			f.scan()
		}
	})
	b.Run("one named file", func(b *testing.B) {
		for b.Loop() {
			f.named("p1/f100.test.ts")
		}
	})
	f.scan()
	b.Run("keystroke", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			f.edit("p0/f0.test.ts", tests(10_000+i))
		}
	})
	b.Run("refresh", func(b *testing.B) { f.benchmarkRefresh(b, "p1/f100.test.ts") })
}
