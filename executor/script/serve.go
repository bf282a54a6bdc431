package script

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/host"
)

// server answers one page's requests.
type server struct {
	*program
	bridge []byte
	// attempt is nil until the page runs.
	attempt *executor.Attempt
}

func (s server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range s.site.page.Headers {
		w.Header().Set(name, value)
	}
	if r.URL.Path == s.bridgeURL() {
		host.Immutable(host.JavaScript, s.bridge).ServeHTTP(w, r)
		return
	}
	if r.URL.Path == moduleURL {
		host.Immutable(host.JavaScript, []byte(moduleSource)).ServeHTTP(w, r)
		return
	}
	if fixed := s.fixedAsset(r.URL.RequestURI()); fixed != nil {
		host.Immutable(fixed.mediaType, fixed.content).ServeHTTP(w, r)
		return
	}
	name := r.URL.Path
	if proxy, ok := s.site.proxyFor(name); ok {
		target, err := url.Parse(proxy.To)
		if err != nil {
			http.Error(w, fmt.Sprintf("the proxy for %s: %v", proxy.From, err), http.StatusBadGateway)
			return
		}
		if name = target.Path + strings.TrimPrefix(name, proxy.From); target.Host != "" {
			s.forward(w, r, target, name)
			return
		}
	}
	for _, file := range s.site.filesAt(path.Clean("/" + name)) {
		if s.attempt != nil {
			s.attempt.Reading(file) // also if it is missing, since it may appear
		}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && s.site.mayServe(file) {
			s.serveFile(w, r, file)
			return
		}
	}
	http.NotFound(w, r)
}

// proxyFor returns the proxy with the longest prefix of a URL path.
func (s *site) proxyFor(name string) (proxy project.Proxy, found bool) {
	for _, candidate := range s.page.Proxies {
		if strings.HasPrefix(name, candidate.From) && len(candidate.From) >= len(proxy.From) {
			proxy, found = candidate, true
		}
	}
	return proxy, found
}

func (s server) forward(w http.ResponseWriter, r *http.Request, target *url.URL, name string) {
	if s.offline && !host.IsLoopback(target.Hostname()) {
		http.Error(w, "This run is offline.", http.StatusBadGateway)
		return
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.Path, r.Out.URL.RawPath, r.Out.Host = target.Scheme, target.Host, name, "", ""
			// Both would tell the other server the page's host name.
			r.Out.Header.Del("Referer")
			if r.Out.Header.Get("Origin") != "" {
				r.Out.Header.Set("Origin", target.Scheme+"://"+target.Host)
			}
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}
	proxy.ServeHTTP(w, r)
}

// serveFile gives a script in the form that the page asks for it, and any other file as it is.
func (s server) serveFile(w http.ResponseWriter, r *http.Request, file string) {
	var script *asset
	var err error
	switch destination := r.Header.Get("Sec-Fetch-Dest"); {
	case destination == "document" && strings.HasPrefix(host.MediaType(file), "text/html"):
		s.serveDocument(w, r, file)
		return
	case !isScript(file) || destination == "empty" || destination == "":
		servePlain(w, r, file)
		return
	case (strings.HasSuffix(destination, "worker") || strings.HasSuffix(destination, "worklet")) && r.Header.Get("Sec-Fetch-Mode") != "cors" && s.bundles():
		script, err = s.site.worker(r.Context(), file)
	case r.Header.Get("Sec-Fetch-Mode") != "no-cors" || needsCompiling(file):
		script, err = s.site.module(r.Context(), file)
	default:
		script, err = s.site.read(file)
	}
	if err != nil {
		// As a throw, the page reports it where it matters, with its text.
		script = newAsset(".js", []byte("throw new SyntaxError("+quote(err.Error())+")"))
	}
	for _, input := range script.inputs {
		if s.attempt != nil {
			s.attempt.Reading(input)
		}
	}
	s.served.Store(r.URL.EscapedPath(), script)
	w.Header().Set("Content-Type", host.JavaScript)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"`+script.version+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(script.content))
}

// serveDocument gives a page that is opened in a tab of its own.
func (s server) serveDocument(w http.ResponseWriter, r *http.Request, file string) {
	content, err := os.ReadFile(file)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	host.Content(host.MediaType(file), []byte(s.site.resolveInlineModules(r.Context(), string(content), filepath.Dir(file)))).ServeHTTP(w, r)
}

func servePlain(w http.ResponseWriter, r *http.Request, file string) {
	content, err := os.Open(file)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer content.Close()
	if known := host.MediaType(file); known != "" {
		w.Header().Set("Content-Type", known)
	}
	w.Header().Set("Cache-Control", "no-store")
	http.ServeContent(w, r, "", time.Time{}, content)
}

func (p *program) bundles() bool {
	return slices.ContainsFunc(p.files, func(file project.File) bool { return file.Loading == project.Bundled })
}
