package executor

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"path/filepath"

	"footlight/discovery/bounded"
	"footlight/executor/host"
)

// Site is what a compiled program's page can fetch: its bridge, its own files, and behind them those of a folder.
type Site struct {
	// Bridge names the page's script, and Body is the HTML after it.
	Bridge, Body string
	// Isolated lets the page and its workers share memory.
	Isolated bool
	// Files are by their URL paths.
	Files map[string][]byte
	Dir   string
	// ImpliedExtension is also tried for a path that has none.
	ImpliedExtension string
}

// Open shows the site's document.
func (s Site) Open(ctx context.Context, page *Page) error {
	s.Serve(page, func(string) {})
	head := fmt.Sprintf(`<!doctype html><html><head><title>Footlight</title><link rel="icon" href="data:,"><script src="%s"></script></head><body>%s`,
		s.bridgeURL(), s.Body)
	return page.Open(ctx, Document{Path: "/", Head: head, Headers: s.headers()})
}

// Serve answers the page's requests. It tells reading of each file that is looked for in the folder, since a missing one may appear.
func (s Site) Serve(page *Page, reading func(path string)) {
	roots := host.NewRoots(host.Root{Path: s.Dir, Access: host.Read})
	find := func(name string) (content []byte, found bool) {
		file := filepath.Join(s.Dir, filepath.FromSlash(name))
		if content, found = s.Files[name]; found || roots.Check(file, host.Read, true) != nil {
			return content, found
		}
		reading(file)
		content, err := bounded.ReadFile(file)
		return content, err == nil
	}
	page.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range s.headers() {
			w.Header().Set(name, value)
		}
		name := path.Clean(r.URL.Path)
		if name == s.bridgeURL() {
			host.Immutable(host.JavaScript, []byte(page.Script(s.Bridge))).ServeHTTP(w, r)
			return
		}
		content, found := find(name)
		if !found && s.ImpliedExtension != "" && path.Ext(name) == "" {
			name += s.ImpliedExtension
			content, found = find(name)
		}
		if !found {
			http.NotFound(w, r)
			return
		}
		host.Content(host.MediaType(name), content).ServeHTTP(w, r)
	}))
}

func (s Site) bridgeURL() string { return host.Reserved + s.Bridge + ".js" }

func (s Site) headers() map[string]string {
	if !s.Isolated {
		return nil
	}
	return host.Isolation()
}
