package host_test

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"footlight/executor/host"
)

func TestOnlyASitesOwnRequestsAreAnswered(t *testing.T) {
	server, err := host.Listen(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	content := host.Content("text/plain", []byte("source"))
	site, other, closed := server.NewSite(content), server.NewSite(content), server.NewSite(content)
	closed.Close()
	own, _ := url.Parse(site.Origin())
	address := net.JoinHostPort("127.0.0.1", own.Port())

	for name, c := range map[string]struct {
		host, header, value string
		status              int
	}{
		"its own page":           {own.Host, "Origin", site.Origin(), http.StatusOK},
		"by address":             {address, "Accept", "*/*", http.StatusForbidden},
		"a guessed name":         {"guess." + host.Domain + ":" + own.Port(), "Accept", "*/*", http.StatusForbidden},
		"a rebound name":         {"example.com:" + own.Port(), "Accept", "*/*", http.StatusForbidden},
		"a page that has closed": {strings.TrimPrefix(closed.Origin(), "http://"), "Accept", "*/*", http.StatusForbidden},
		"another page's fetch":   {own.Host, "Origin", other.Origin(), http.StatusForbidden},
		"another site's script":  {own.Host, "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		"a sibling's script":     {own.Host, "Sec-Fetch-Site", "same-site", http.StatusForbidden},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address, nil)
		request.Host = c.host
		request.Header.Set(c.header, c.value)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.status {
			t.Errorf("%s: got %s", name, response.Status)
		}
	}
}

// Whatever path is allowed, the system must read from inside the root.
func FuzzRootsAgreeWithTheSystem(f *testing.F) {
	dir := f.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(
		os.MkdirAll(at("root/sub"), 0o700), os.MkdirAll(at("out/deep"), 0o700), os.Mkdir(at("root/.git"), 0o700),
		os.WriteFile(at("root/file"), []byte("public"), 0o600), os.WriteFile(at("out/file"), []byte("secret"), 0o600),
		os.WriteFile(at("root/.git/file"), []byte("secret"), 0o600), os.WriteFile(at("root/.ENV"), []byte("secret"), 0o600),
	); err != nil {
		f.Fatal(err)
	}
	if err := errors.Join(
		os.Symlink("../out/deep", at("root/away")), os.Symlink(at("root"), at("out/back")),
		os.Symlink(".git/file", at("root/alias")), os.Symlink("loop", at("root/loop")),
	); err != nil {
		f.Skip("no links here:", err)
	}
	for _, seed := range []string{
		"file", "sub/../file", "../out/file", "away/../file", "away/../back/file", "alias", ".ENV", "loop/../file", "../out/back/.git/file",
	} {
		f.Add(seed)
	}
	roots := host.NewRoots(host.Root{Path: at("root"), Access: host.Read})
	f.Fuzz(func(t *testing.T, name string) {
		path := at("root") + string(filepath.Separator) + name
		if roots.Check(path, host.Read, true) != nil {
			if resolved, _ := filepath.EvalSymlinks(path); resolved == at("root/file") {
				t.Errorf("%q is refused", name)
			}
		} else if content, err := os.ReadFile(path); err == nil && string(content) != "public" {
			t.Errorf("%q gives %q", name, content)
		}
	})
}
