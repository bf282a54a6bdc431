package jstests

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// Context is a call of webpack's require.context, which gives the modules of a folder by their names.
type Context struct {
	// Folder is as it is written, and Pattern is a regular expression literal.
	Folder, Pattern, Mode string
	Recursive             bool
	// Start and End are the offsets of the words require.context.
	Start, End int
}

// Contexts returns a script's calls of require.context. Like webpack, it takes only those whose arguments are literals.
func Contexts(file string, content []byte) []Context {
	src := string(content)
	if len(src) > MaxSize || !strings.Contains(src, ".context(") || !strings.Contains(src, "require") {
		return nil
	}
	const rereads = 16
	s := scanner{tokens: tokens{src, nil}, dialect: dialectOf(file), rereading: rereads * len(src)}
	if s.script(len(src)-len(strings.TrimPrefix(src, "\uFEFF")), len(src)) != nil {
		return nil
	}
	var found []Context
	for i, tok := range s.list {
		if tok.kind == word && s.text(i) == "require" && s.text(i+1) == "." && s.text(i+2) == "context" && s.text(i+3) == "(" {
			if call, ok := contextArguments(s.tokens, i+4); ok {
				call.Start, call.End = int(tok.start), int(s.list[i+2].end)
				found = append(found, call)
			}
		}
	}
	return found
}

func contextArguments(t tokens, at int) (Context, bool) {
	call := Context{Recursive: true, Pattern: `/^\.\/.*$/`, Mode: "sync"}
	for position := 0; t.text(at) != ")"; position++ {
		switch text, isText := t.text(at), (&cursor{t, at}).kind() == quoted; {
		case position == 0 && isText:
			call.Folder = unquote(text)
		case position == 1 && (text == "true" || text == "false"):
			call.Recursive = text == "true"
		case position == 2 && len(text) > 2 && text[0] == '/':
			call.Pattern = text
		case position == 3 && isText:
			call.Mode = unquote(text)
		default:
			return call, false
		}
		if at++; t.text(at) == "," {
			at++
		}
	}
	return call, call.Folder != ""
}

// Keys returns the context's files by their keys. Files are given from its folder, with forward slashes.
// A file also goes by the shorter names under which an import would find it.
func (c Context) Keys(files, extensions []string) (map[string]string, error) {
	end := strings.LastIndexByte(c.Pattern, '/')
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(c.Pattern[end:], "i") {
		options |= regexp2.IgnoreCase
	}
	pattern, err := regexp2.Compile(c.Pattern[1:end], options)
	if err != nil {
		return nil, fmt.Errorf("reading the pattern of require.context: %w", err)
	}
	pattern.MatchTimeout = time.Second
	if len(extensions) == 0 {
		extensions = []string{".js", ".json", ".wasm"}
	}
	keys := map[string]string{}
	for _, file := range files {
		if strings.Contains("/"+file, "/.") || !c.Recursive && strings.Contains(file, "/") {
			continue
		}
		names := []string{"./" + file}
		if extension := path.Ext(file); slices.Contains(extensions, extension) {
			names = append(names, "./"+strings.TrimSuffix(file, extension))
			if folder, ok := strings.CutSuffix(names[1], "/index"); ok {
				names = append(names, folder, folder+"/")
			}
		}
		for _, name := range names {
			if matches, err := pattern.MatchString(name); err != nil {
				return nil, fmt.Errorf("matching the pattern of require.context: %w", err)
			} else if matches && keys[name] == "" {
				keys[name] = file
			}
		}
	}
	return keys, nil
}
