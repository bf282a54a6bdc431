package discovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"footlight/discovery/partial"
	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/discovery/wasm"
)

// Output is one version of a program that the user's own build has made. It keeps its pointer until it changes.
type Output struct {
	// Path is the first of Parts, which are all its files.
	Path  string
	Parts []string
	// Content is what ReadOutput has returned. While Writing, it is that of the last whole version, or nil.
	Content any
	// Writing is set while it is half-written and has not been waited for.
	Writing bool
	// Err begins with the file's name.
	Err error

	// reader is nil if no language knows it.
	reader OutputReader
	looked []string
	// doubted is set when it may have changed.
	doubted bool
	// bystander marks a file that is not meant to be a test program.
	bystander bool
}

// HeldOutput is an output in one project. Nil settings stand for none.
type HeldOutput struct {
	*Output
	Settings *project.Settings
}

// outputs are the compiled outputs of every language. The workspace's turn guards them.
type outputs struct {
	readers []OutputReader
	// byPath has an output under each of its parts.
	byPath map[string]*Output
	// mentions has one entry for each output.
	mentions []*mention
	// shown are the nodes of the files that no language knows.
	shown []tree.ID
}

// Outputs returns a reader's outputs, each in the projects that declare it, or else in those of its folder.
func (p *Pass) Outputs(reader OutputReader, language project.Language) []HeldOutput {
	var held []HeldOutput
	keeper, _ := reader.(SourceKeeper)
	bySources := keeper != nil && slices.ContainsFunc(p.Names, keeper.MayHoldSources)
	for _, m := range p.outputs.mentions {
		if m.output.reader != reader || m.output.bystander && !m.certain || !m.inScope && !bySources {
			continue
		}
		holders := m.declared
		if dir := filepath.Dir(m.output.Path); len(holders) == 0 {
			holders = p.Config(dir).Defaults(language, dir)
		}
		for _, settings := range holders {
			held = append(held, HeldOutput{m.output, settings})
		}
	}
	return held
}

// IsOutput reports whether a file is part of a compiled output that a language has taken.
func (p *Pass) IsOutput(path string) bool {
	out := p.outputs.byPath[path]
	return out != nil && out.reader != nil
}

// doubt reports whether any output rests on the changed files.
func (o *outputs) doubt(changed []string) (doubted bool) {
	for _, m := range o.mentions {
		if slices.ContainsFunc(m.output.looked, func(path string) bool { return has(changed, path) }) {
			m.output.doubted, doubted = true, true
		}
	}
	return doubted
}

// survey reads the outputs that are new or have changed.
func (o *outputs) survey(ctx context.Context, pass *Pass) error {
	byPath, first := map[string]*Output{}, map[*Output]*mention{}
	mentions := o.mentioned(pass)
	for _, m := range mentions {
		if byPath[m.path] != nil {
			continue
		}
		out := o.byPath[m.path]
		if out == nil || out.doubted {
			out = o.read(ctx, pass, m, out)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for _, part := range append([]string{m.path}, out.Parts...) {
			byPath[part] = out
		}
	}
	o.byPath, o.mentions = byPath, nil
	for _, m := range mentions {
		m.output = byPath[m.path]
		if earlier := first[m.output]; earlier != nil {
			earlier.merge(m)
		} else {
			first[m.output], o.mentions = m, append(o.mentions, m)
		}
	}
	o.showUnknown(pass)
	return nil
}

func (o *outputs) read(ctx context.Context, pass *Pass, m *mention, old *Output) *Output {
	var out *Output
	try := func() (size int, err error) {
		file := &OutputFile{Path: m.path, files: pass.Files, binary: m.binary}
		was := out
		if out = o.ask(file); was != nil && errors.Is(out.Err, fs.ErrNotExist) {
			// Go's linker, for one, removes the old file before it writes a new one.
			out.Err = wasm.ErrIncomplete
		}
		return file.size, out.Err
	}
	if pass.Wait {
		err := partial.Retry(ctx, wasm.ErrIncomplete, try) // which replaces out
		out.Err = err
	} else {
		_, _ = try()
	}
	incomplete := errors.Is(out.Err, wasm.ErrIncomplete)
	if incomplete && out.reader == nil && old != nil {
		out.reader = old.reader
	}
	if incomplete && !pass.Wait {
		// Edits must not queue behind a linker. Its next write brings another pass, and a run waits for it.
		pass.Doubt(m.path)
		if out.Writing, out.Err = true, nil; old != nil && old.reader == out.reader {
			out.Content, out.bystander = old.Content, old.bystander
		}
	}
	if out.Err != nil {
		out.Err = fmt.Errorf("%s: %w", tree.Relative(pass.Folders, out.Path), out.Err)
	}
	return out
}

// ask hands a file to each reader, until one knows it.
func (o *outputs) ask(file *OutputFile) *Output {
	out := &Output{Path: file.Path, Parts: []string{file.Path}}
	defer func() { out.looked = file.looked }()
	for _, reader := range o.readers {
		if content, err := reader.ReadOutput(file); !errors.Is(err, ErrForeign) {
			out.reader, out.Content, out.Err, out.bystander = reader, content, err, errors.As(err, new(NoTestsError))
			if len(file.parts) > 0 {
				out.Path, out.Parts = file.parts[0], file.parts
			}
			return out
		}
	}
	whole := file.Module() != nil
	out.Err = cmp.Or(file.moduleErr, ErrForeign)
	out.bystander = whole || filepath.Ext(file.Path) != ".wasm" && !errors.Is(out.Err, wasm.ErrIncomplete)
	return out
}

// showUnknown gives a node to each file that should be a test program, and is none of any language.
func (o *outputs) showUnknown(pass *Pass) {
	var shown []tree.ID
	for _, m := range o.mentions {
		if out := m.output; out.reader == nil && out.Err != nil && m.inScope && m.binary && (m.certain || !out.bystander) {
			node := tree.Node{Kind: tree.Project, Name: tree.Relative(pass.Folders, m.path), Key: "output " + pass.Key(m.path), Error: out.Err.Error()}
			node.ID, node.Path = tree.Root.Child(node.Key, 0), m.path
			if len(m.declared) > 0 {
				pass.AfterBuild(m.declared[0], &node)
			}
			pass.Tree.Put(node)
			shown = append(shown, node.ID)
		}
	}
	o.shown = keepOnly(pass.Tree, o.shown, shown)
}
