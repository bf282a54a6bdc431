package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
	"footlight/executor/host"
	"footlight/testpage"
)

const blankPage = `<!doctype html><html><head><meta charset="utf-8"><title>Footlight</title><link rel="icon" href="data:,"></head><body>`

// moduleName is what tests import. Bundles resolve it themselves, and other scripts through the import map.
const (
	moduleName   = "footlight"
	moduleURL    = host.Reserved + "footlight.js"
	moduleSource = "export const { " + testpage.Exports + " } = " + testpage.Module
	importMap    = `<script type="importmap">{"imports":{"` + moduleName + `":"` + moduleURL + `"}}</script>`
)

// loadsSomething finds HTML that would run the user's code or fetch a file.
var loadsSomething = regexp.MustCompile(`(?i)<script|\s(src|data|on\w+)\s*=|stylesheet|preload|@import|url\(`)

// document returns the page's HTML in two parts. The head can be loaded long before the run: nothing in it can go
// stale unnoticed. What Footlight adds has no line break, so that a user's page keeps its line numbers.
func (p *program) document() (head, rest string) {
	page := p.site.page
	before := cmp.Or(page.Before, blankPage)
	rest = p.body + page.After
	if at := loadsSomething.FindStringIndex(before); at != nil {
		tag := max(0, strings.LastIndexByte(before[:at[0]+1], '<'))
		return withRoot(before[:tag]), before[tag:] + p.harness() + rest
	}
	return before + p.harness(), rest
}

// noElement finds the start of a page that has only a doctype and comments, of which the last may be cut off.
var noElement = regexp.MustCompile(`(?is)^((?:[\s\x{FEFF}]|<!doctype[^>]*>|<!--(?:[^-]|-[^-])*-->)*)(<!--(?:[^-]|-[^-])*)?$`)

// withRoot writes out the html element where nothing implies it yet. Firefox shows no document before that.
func withRoot(head string) string {
	return noElement.ReplaceAllString(head, "$1<html>$2")
}

// harness loads the framework and its bridge, and sets them up.
func (p *program) harness() string {
	page := p.site.page
	configuration := map[string]any{
		"options": struct{}{}, "selfStarting": p.frameworkURL == "", "ignoreUncaught": page.IgnoreUncaught, "karma": page.Karma,
		"debug":                     p.debug,
		"frameworkJudgesRejections": page.FrameworkJudgesRejections,
	}
	if page.Framework.Options != nil {
		configuration["options"] = page.Framework.Options
	}
	if page.Karma != nil {
		configuration["karmaFiles"] = p.karmaFiles()
	}
	encoded, _ := json.Marshal(configuration) // its raw parts were read as JSON
	framework := ""
	if p.frameworkURL != "" {
		framework = scriptTag("", p.frameworkURL)
	}
	return importMap + inlineScript("document.currentScript.previousSibling.remove()") +
		framework + scriptTag("", p.bridgeURL()) + inlineScript(fmt.Sprintf(`%s("configure", %s)`, testpage.Receiver, encoded))
}

func (p *program) karmaFiles() map[string]string {
	files := map[string]string{}
	for _, file := range p.site.page.Served {
		files[p.site.urlOf(file)] = ""
	}
	return files
}

// loadFiles returns the HTML that loads the page's files in their order, and then tells the bridge so.
func (p *program) loadFiles() (string, error) {
	var body strings.Builder
	var awaiting []string
	deferred := false
	load := func(url string, isModule bool, attributes string) {
		switch {
		case isModule:
			deferred = true
			body.WriteString(scriptTag(` type="module"`+attributes, url))
		case deferred:
			body.WriteString(scriptTag(" defer"+attributes, url)) // modules are deferred, and this must come after them
		default:
			body.WriteString(scriptTag(attributes, url))
		}
	}
	for i, file := range p.files {
		var url string
		var err error
		switch file.Loading {
		case project.Classic:
			url, err = p.fix(file, ".js")
			load(url, false, p.site.ranAttributes())
			p.order = append(p.order, file.Path)
		case project.Module:
			// By its plain URL, under which other modules import it too.
			if url = p.site.urlOf(file.Path); file.Path == "" {
				url, err = p.fix(file, ".js")
			}
			p.site.grant(file.Path)
			load(url, true, p.site.ranAttributes())
			p.order = append(p.order, file.Path)
			awaiting = append(awaiting, url)
		case project.Stylesheet:
			url, err = p.fix(file, ".css")
			body.WriteString(stylesheetTag(url))
		case project.Markup:
			markup := []byte(file.Text)
			if file.Path != "" {
				p.inputs = append(p.inputs, file.Path)
				markup, err = os.ReadFile(file.Path)
			}
			body.Write(markup)
		case project.Bundled:
			// The bundle stands where its last file does, after all that any of them may need.
			if !slices.ContainsFunc(p.files[i+1:], func(later project.File) bool { return later.Loading == project.Bundled }) {
				body.WriteString(stylesheetTag(p.bundle.stylesheet))
				p.order = append(p.order, slices.DeleteFunc(bundledPaths(p.files), func(path string) bool { return p.broken[path] != nil })...)
				if load(p.bundle.script, p.bundle.style != sloppy, ""); p.bundle.style == awaited {
					awaiting = append(awaiting, p.bundle.script)
				}
			}
		}
		if err != nil {
			return "", err
		}
	}
	if len(awaiting) == 0 {
		return body.String() + inlineScript(testpage.Receiver+`("loaded")`), nil
	}
	// A module that awaits holds up neither the next script nor the load event.
	urls, _ := json.Marshal(awaiting)
	url, err := p.fix(project.File{Text: fmt.Sprintf(`for (const url of %s) try { await import(url) } catch {} %s("loaded")`, urls, testpage.Receiver)}, ".js")
	return body.String() + scriptTag(` type="module"`, url), err
}

// inlineScript takes itself out of the document, whose text tests read.
func inlineScript(code string) string {
	return "<script>" + code + "; document.currentScript.remove()</script>"
}

func scriptTag(attributes, url string) string {
	return fmt.Sprintf(`<script%s src="%s"></script>`, attributes, html.EscapeString(url))
}

func stylesheetTag(url string) string {
	if url == "" {
		return ""
	}
	return fmt.Sprintf(`<link rel="stylesheet" href="%s">`, html.EscapeString(url))
}
