package jstests

import (
	"strings"

	"golang.org/x/net/html"
)

// inlineScripts returns where a page has code of its own.
func inlineScripts(page string) []span {
	var scripts []span
	z := html.NewTokenizer(strings.NewReader(page))
	for at, inScript := int32(0), false; ; {
		kind := z.Next()
		end := at + int32(len(z.Raw()))
		switch {
		case kind == html.ErrorToken:
			return scripts
		case kind == html.TextToken && inScript:
			scripts = append(scripts, span{at, end})
		}
		at, inScript = end, kind == html.StartTagToken && runsItsText(z.Token())
	}
}

func runsItsText(tag html.Token) bool {
	for _, attribute := range tag.Attr {
		kind := strings.ToLower(strings.TrimSpace(attribute.Val))
		runs := kind == "" || kind == "module" || strings.HasSuffix(kind, "/javascript") || strings.HasSuffix(kind, "/ecmascript")
		if attribute.Key == "src" || attribute.Key == "type" && !runs {
			return false
		}
	}
	return tag.Data == "script"
}
