package host

import (
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
)

// Reserved begins the paths of Footlight's own files, so that all others are the project's.
const Reserved = "/__footlight/"

// JavaScript is the media type of scripts.
const JavaScript = "text/javascript; charset=utf-8"

// MediaType does not ask the system about the types that a page cannot do without: some have them wrong.
func MediaType(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".js", ".mjs", ".cjs":
		return JavaScript
	case ".css":
		return "text/css; charset=utf-8"
	case ".wasm":
		return "application/wasm"
	default:
		return mime.TypeByExtension(extension)
	}
}

// Isolation returns the headers without which a page has no shared memory. Its workers' scripts need them too.
func Isolation() map[string]string {
	return map[string]string{"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}
}

// Content serves bytes that the browser need not keep.
func Content(mediaType string, content []byte) http.Handler {
	return serveBytes(mediaType, "no-store", content)
}

// Immutable serves bytes whose URL changes when they do, so the browser keeps them and their compiled code.
func Immutable(mediaType string, content []byte) http.Handler {
	return serveBytes(mediaType, "max-age=31536000, immutable", content)
}

func serveBytes(mediaType, caching string, content []byte) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Cache-Control", caching)
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		_, _ = w.Write(content) // a page that has gone needs no answer
	})
}
