// Package host is the loopback HTTP server that test pages load from, and the rules that confine them.
package host

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Domain is the parent of all sites' host names. Browsers treat what is under localhost as a secure context.
const Domain = "footlight.localhost"

// Server listens on a random loopback port, and answers only for the sites that are open.
type Server struct {
	http  *http.Server
	port  string
	sites sync.Map // by Host header
}

// Listen starts a server.
func Listen(ctx context.Context) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listening on loopback: %w", err)
	}
	s := &Server{port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go s.http.Serve(listener) //nolint:errcheck // it ends only by Close
	return s, nil
}

// Close stops the server and drops its connections.
func (s *Server) Close() error {
	return s.http.Close()
}

// Site is one origin, for one tab. Its host name cannot be guessed, and that is how a request proves to be
// the tab's own: unlike a cookie or a path, it holds for absolute URLs, workers and omitted credentials.
type Site struct {
	server  *Server
	host    string
	handler http.Handler
	workers atomic.Bool
}

// NewSite opens a site that the handler serves.
func (s *Server) NewSite(handler http.Handler) *Site {
	site := &Site{server: s, host: strings.ToLower(rand.Text()) + "." + Domain + ":" + s.port, handler: handler}
	s.sites.Store(site.host, site)
	return site
}

// Origin is the site's scheme, host and port.
func (s *Site) Origin() string {
	return "http://" + s.host
}

// HasServiceWorker reports whether a page has fetched the script of one.
func (s *Site) HasServiceWorker() bool {
	return s.workers.Load()
}

// Close has the site's requests refused.
func (s *Site) Close() {
	s.server.sites.Delete(s.host)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	found, _ := s.sites.Load(r.Host)
	site, _ := found.(*Site)
	if site == nil || !site.owns(r) {
		http.Error(w, "Footlight answers only its own test pages.", http.StatusForbidden)
		return
	}
	if r.Header.Get("Service-Worker") != "" {
		site.workers.Store(true)
	}
	// Other servers that a test loads from are not told the host name.
	w.Header().Set("Referrer-Policy", "same-origin")
	site.handler.ServeHTTP(w, r)
}

// owns refuses another site that has learnt the host name. Pages cannot forge either header.
func (s *Site) owns(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != s.Origin() {
		return false
	}
	from := r.Header.Get("Sec-Fetch-Site")
	return from != "cross-site" && from != "same-site"
}

// IsLoopback reports whether a host name or address is this machine's own, without looking it up.
func IsLoopback(name string) bool {
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || net.ParseIP(name).IsLoopback()
}
