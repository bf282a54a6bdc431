package sourcemap

import (
	"iter"

	"footlight/discovery/tree"
)

// Places yields each mapped place of the generated code, in order, and its original. Generated places have no path.
func (m *Map) Places() iter.Seq2[tree.Location, tree.Location] {
	return func(yield func(generated, original tree.Location) bool) {
		for _, s := range m.sections {
			for line, segments := range s.lines() {
				for _, mapped := range segments {
					generated := tree.Location{Line: s.start.line + line + 1, Column: int(mapped.generated)}
					if line == 0 {
						generated.Column += s.start.column
					}
					if original, ok := s.original(mapped); ok && !yield(generated, original) {
						return
					}
				}
			}
		}
	}
}
