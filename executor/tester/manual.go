package tester

import (
	"fmt"
	"regexp"
	"strings"
)

// Text documents testers for a terminal.
func Text(testers []Description) string {
	var out strings.Builder
	entry := func(indent, heading, doc string) {
		out.WriteString(indent + heading + "\n")
		for line := range strings.Lines(strings.TrimSpace(doc)) {
			out.WriteString(strings.TrimRight(indent+"  "+line, " \r\n") + "\n")
		}
	}
	for _, tester := range testers {
		entry("", tester.Name, tester.Doc)
		for _, action := range tester.Actions {
			out.WriteString("\n")
			entry("  ", action.signature(), action.Doc)
			for _, param := range action.Params {
				heading := param.Name + ": " + param.Type
				if param.Default != nil {
					heading += " = " + string(param.Default)
				}
				entry("    ", heading, param.Doc)
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}

func (a Action) signature() string {
	var names []string
	for _, param := range a.Params {
		names = append(names, param.Name)
	}
	if len(names) == 0 {
		return a.Name + "()"
	}
	return a.Name + "({" + strings.Join(names, ", ") + "})"
}

// Markdown documents testers for an editor, after a note if there is one. Their own text is never markup.
func Markdown(testers []Description, note string) string {
	var out strings.Builder
	paragraph := func(mark, text string) {
		if text = literal(text); text != "" {
			out.WriteString("\n" + mark + text + "\n")
		}
	}
	out.WriteString("# Testers\n")
	paragraph("> ", note)
	for _, tester := range testers {
		paragraph("## ", tester.Name)
		paragraph("", tester.Doc)
		for _, action := range tester.Actions {
			paragraph("### ", action.signature())
			paragraph("", action.Doc)
			if len(action.Params) > 0 {
				out.WriteString("\n| Parameter | Type | Default | Meaning |\n| --- | --- | --- | --- |\n")
			}
			for _, param := range action.Params {
				fallback := "*required*"
				if param.Default != nil {
					fallback = literal(string(param.Default))
				}
				fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", literal(param.Name), param.Type, fallback, literal(param.Doc))
			}
		}
	}
	return out.String()
}

// punctuation is all that CommonMark lets a backslash escape.
var punctuation = regexp.MustCompile(`[[:punct:]]`)

// literal makes text one line of Markdown that shows as it is.
func literal(text string) string {
	return punctuation.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}
