package script

import "regexp"

// loading matches the ways in which a page comes by code that was not bundled.
var loading = regexp.MustCompile(`Worker\b|[wW]orklet|\bfetch\b|XMLHttpRequest|\bimport\s*\(\s*[^"'\s]|\bimport\s*\(\s*["']/|\bsrc\s*=|["']src["']|\bopen\(|ajax|getScript|requirejs|\b(require|define)\(\s*\[`)

// LoadsCode reports whether a script may load others while it runs.
func (t *Toolchain) LoadsCode(source []byte) bool {
	return loading.Match(source)
}
