package foreign

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"footlight/discovery/project"
)

// frameworkBuild matches the name of a framework's browser build, which may have its version in it.
var frameworkBuild = regexp.MustCompile(`(?i)^(mocha|qunit|jasmine)(-git|-v?\d[\d.]*)?(\.min)?\.js$`)

// ReadHTML reads a plain test page, which loads, sets up and starts its framework by itself. The page
// is served from root, and its tests are the project's scripts that it loads. ReadHTML returns false
// if the page loads no known framework.
func ReadHTML(file, root string, src []byte) (Suite, bool) {
	rel, ok := urlPath(root, file)
	if !ok {
		root, rel = filepath.Dir(file), filepath.Base(file)
	}
	page := &project.Page{Shared: true, Path: "/" + rel, Mounts: []project.Mount{{URL: "/", Path: root}}}
	text := strings.TrimPrefix(string(src), byteOrderMark)
	var tests orderedSet
	for _, script := range scriptsOf(text, page.Path) {
		if match := frameworkBuild.FindStringSubmatch(path.Base(script.url.Path)); match != nil && page.Framework.Name == "" {
			page.Framework.Name = project.FrameworkName(strings.ToLower(match[1]))
			page.Before, page.After = text[:script.end], text[script.end:]
		} else if local := filepath.Join(root, script.url.Path); script.url.Host == "" && mayHoldTests(project.File{Path: local}) {
			tests.add(local)
		}
	}
	if page.Framework.Name == "" {
		return Suite{}, false
	}
	return Suite{Page: page, Tests: tests.paths, LoadedByPage: tests.paths}, true
}

// SplitAtBodyEnd splits a document where the tests load.
func SplitAtBodyEnd(document string) (before, after string) {
	const closing = "</body"
	end := len(document)
	for at := 0; at+len(closing) <= len(document); at++ {
		if strings.EqualFold(document[at:at+len(closing)], closing) {
			end = at
		}
	}
	return document[:end], document[end:]
}

// A pageScript is a script that a page loads. end is the offset after its element.
type pageScript struct {
	url *url.URL
	end int
}

var relativeImport = regexp.MustCompile(`\b(?:import|from)\s*\(?\s*["'](\.{0,2}/[^"']+)["']`)

// scriptsOf returns the sources of a page's script elements, and the files that its inline scripts import.
func scriptsOf(text, pagePath string) (scripts []pageScript) {
	base := &url.URL{Path: pagePath}
	var sources []string
	inScript, offset := false, 0
	for tokens := html.NewTokenizer(strings.NewReader(text)); tokens.Next() != html.ErrorToken; {
		offset += len(tokens.Raw())
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken && inScript:
			for _, match := range relativeImport.FindAllStringSubmatch(token.Data, -1) {
				sources = append(sources, match[1])
			}
		case token.Type == html.EndTagToken && inScript:
			for _, source := range sources {
				if address, err := base.Parse(source); err == nil && source != "" {
					scripts = append(scripts, pageScript{address, offset})
				}
			}
			inScript = false
		case token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken:
		case token.Data == "script":
			inScript, sources = true, []string{attribute(token, "src")}
		case token.Data == "base":
			if address, err := base.Parse(attribute(token, "href")); err == nil {
				base = address
			}
		}
	}
	return scripts
}

func attribute(token html.Token, name string) string {
	for _, a := range token.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
