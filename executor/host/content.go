package host

import (
	"net/http"
	"strconv"
)

// Reserved begins the paths of Footlight's own files, so that all others are the project's.
const Reserved = "/__footlight/"

// JavaScript is the media type of scripts.
const JavaScript = "text/javascript; charset=utf-8"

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
