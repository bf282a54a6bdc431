package golang

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/bounded"
	"footlight/discovery/tree"
	"footlight/results"
	"footlight/results/regressor"
)

// review makes an Example's wrong output a change of its comment, which the run may accept at once.
func (t *translator) review(ended *test, result results.Result) results.Result {
	node, baselines := ended.node, t.attempt.Baselines
	// A binary that was built elsewhere may name sources that are not the user's to change.
	if baselines == nil || ended.parent != nil || !strings.HasPrefix(node.Key, "Example") || !discovery.Within(t.attempt.Job.Project.Dir, node.Path) {
		return result
	}
	if result.Outcome == results.Passed {
		baselines.Agrees(node.Path, node.Key)
	}
	if len(result.Failures) != 1 || result.Failures[0].Diff == nil {
		return result
	}
	failure := &result.Failures[0]
	source, _ := bounded.ReadFile(node.Path)
	old, found := findExample(string(source), node.Key)
	if !found || old.output != failure.Diff.Expected {
		return result
	}
	output, rewrite, ok := old.saying(failure.Diff.Actual)
	if !ok {
		baselines.Agrees(node.Path, node.Key)
		failure.Message += ", and no comment can say it: Go drops a comment's trailing spaces and repeated blank lines"
		return result
	}
	change := regressor.Change{
		Title: node.Key, Test: node.ID, Location: tree.Location{Path: node.Path, Line: old.line}, File: node.Path, Old: old.output, New: output,
	}
	var accepted bool
	if failure.Change, accepted = baselines.Differs(rewrite.Edit(change)); accepted {
		result.Outcome, result.Failures = results.Passed, nil
	}
	return result
}

// example is the source of an Example that has an output comment.
type example struct {
	name string
	// head, comment and tail make up the function.
	head, comment, tail string
	line                int
	output              string
	unordered           bool
}

func findExample(source, name string) (example, bool) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return example{}, false
	}
	offset := files.File(file.Pos()).Offset
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || function.Name.Name != name {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(file.Comments), func(c *ast.CommentGroup) bool { return c.Pos() < decl.Pos() || c.Pos() > decl.End() })
		read := doc.Examples(&ast.File{Name: file.Name, Decls: []ast.Decl{decl}, Comments: inside})
		if len(read) == 0 || read[0].Output == "" && !read[0].EmptyOutput {
			continue
		}
		// A comment's text lacks its carriage returns, so its own end is of no use.
		group := inside[len(inside)-1]
		start, end := offset(group.Pos()), offset(group.List[len(group.List)-1].Pos())
		end += len(firstComment.FindString(source[end:]))
		return example{
			name: name, head: source[offset(decl.Pos()):start], comment: source[start:end], tail: source[end:offset(decl.End())],
			line: files.PositionFor(group.Pos(), false).Line, output: strings.TrimSpace(read[0].Output), unordered: read[0].Unordered,
		}, true
	}
	return example{}, false
}

var (
	firstComment = regexp.MustCompile(`^(//[^\r\n]*|/\*(?s:.*?)\*/)`)
	outputLabel  = regexp.MustCompile(`(?i)(unordered )?output:[ \t]*(\S)?`)
)

// saying rewrites the function to expect what it has printed. It reports false if Go would not read that back.
func (e example) saying(printed string) (output string, rewrite regressor.Rewrite, ok bool) {
	candidates := []string{printed}
	if e.unordered {
		candidates = []string{inOrderOf(e.output, printed), printed}
	}
	for _, output := range candidates {
		function := e.with(output)
		if again, found := findExample("package p\n"+function, e.name); found && again.output == output {
			return output, regressor.Rewrite{Before: e.head + e.comment + e.tail, After: function}, true
		}
	}
	return "", regressor.Rewrite{}, false
}

func (e example) with(output string) string {
	newline := "\n"
	if strings.Contains(e.head+e.comment+e.tail, "\r\n") {
		newline = "\r\n"
	}
	head, tail := e.head, e.tail
	lineStart := head[strings.LastIndexByte(head, '\n')+1:]
	indent := lineStart[:len(lineStart)-len(strings.TrimLeft(lineStart, " \t"))]
	if !strings.Contains(tail, "\n") {
		tail = newline + "}"
	}

	label := outputLabel.FindStringSubmatch(e.comment)
	comment := "// " + label[0][:strings.IndexByte(label[0], ':')+1]
	if wasInline := label[2] != ""; wasInline && !strings.Contains(output, "\n") {
		return head + strings.TrimSpace(comment+" "+output) + tail
	}
	if lineStart != indent {
		head = strings.TrimRight(head, " \t") + newline + indent // a comment after code ends with its line
	}
	var lines strings.Builder
	for line := range strings.Lines(output) {
		lines.WriteString(newline + indent + strings.TrimSpace("// "+line))
	}
	return head + comment + lines.String() + tail
}

// inOrderOf keeps the old lines that are still printed where they were, and puts the new ones after them, sorted.
func inOrderOf(old, printed string) string {
	left := map[string]int{}
	lines := slices.Sorted(strings.SplitSeq(printed, "\n"))
	for _, line := range lines {
		left[line]++
	}
	var ordered []string
	for _, line := range slices.Concat(strings.Split(old, "\n"), lines) {
		if left[line] > 0 {
			left[line]--
			ordered = append(ordered, line)
		}
	}
	return strings.Join(ordered, "\n")
}
