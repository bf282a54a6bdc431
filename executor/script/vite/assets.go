package vite

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"mime"
	"path/filepath"
	"regexp"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
)

// assetPath matches the files whose import gives a URL.
var assetPath = regexp.MustCompile(`(?i)\.(apng|avif|bmp|cur|gif|ico|jfif|jpe?g|jxl|pjp|pjpeg|png|svg|webp|` +
	`aac|flac|m4a|mov|mp3|mp4|ogg|opus|vtt|wav|webm|eot|otf|ttf|woff2?|pdf|txt|webmanifest)$`)

const wasmModule = `export default async (imports = {}) =>
	(await WebAssembly.instantiate(await (await fetch(%s)).arrayBuffer(), imports)).instance`

func (b *Build) assetURL(file, query, content string) string {
	isDrawing := extensionOf(file) == ".svg"
	isPublic := b.settings.PublicDir != "" && strings.HasPrefix(file, b.settings.PublicDir)
	switch {
	case !asks(query, "inline") && (!isDrawing || isPublic || len(content) >= b.settings.InlineLimit || asks(query, "no-inline")):
		return b.site.Serve(file)
	case isDrawing && !needsBase64.MatchString(content):
		text := betweenTags.ReplaceAllString(strings.TrimSpace(content), "><")
		text = strings.NewReplacer(`"`, "'", "%", "%25", "#", "%23", "<", "%3c", ">", "%3e").Replace(text)
		return "data:image/svg+xml," + strings.Join(strings.Fields(text), "%20")
	}
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(extensionOf(file)), ";")
	return "data:" + cmp.Or(mediaType, "application/octet-stream") + ";base64," + base64.StdEncoding.EncodeToString([]byte(content))
}

var (
	// needsBase64 matches a drawing whose spaces or quotes matter.
	needsBase64 = regexp.MustCompile(`<text|<foreignObject|"[^"'=]*'[^"]*"|'[^'"=]*"[^']*'`)
	betweenTags = regexp.MustCompile(`>\s+<`)
)

// movedAsset returns an import of an asset's URL, if that is not where a browser would look: beside the module's own.
func (b *Build) movedAsset(written, dir string) string {
	target := b.unalias(written)
	if file := project.Abs(dir, filepath.FromSlash(target)); isFile(file) && (target != written || !discovery.Within(b.settings.Root, file)) {
		return specifierOf(file) + "?url&no-inline"
	}
	return ""
}

// workerModule starts a worker by its file's URL, where the site bundles it.
func workerModule(url, query string) string {
	if asks(query, "url") {
		return exporting(url)
	}
	class := "Worker"
	if asks(query, "sharedworker") {
		class = "SharedWorker"
	}
	return fmt.Sprintf(`export default function WorkerWrapper(options) { return new %s(%s, { type: "module", name: options?.name }) }`, class, toJSON(url))
}
