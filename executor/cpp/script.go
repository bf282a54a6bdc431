package cpp

import (
	"bytes"
	"errors"
	"regexp"
)

// script is what has to be known of Emscripten's script to start it. It is read from the text, which may be minified.
type script struct {
	// form is "classic", "factory" (MODULARIZE) or "module" (EXPORT_ES6). global is the EXPORT_NAME of the first two.
	form, global string
	threaded     bool
	// proxied is set if main runs on a thread of its own.
	proxied  bool
	asyncify *asyncify
	// terminal is the program's path to the device that the script's own messages go to.
	terminal string
}

// asyncify has the names under which the module exports two functions.
type asyncify struct {
	Main        string `json:"main"`
	StartUnwind string `json:"startUnwind"`
}

var (
	defaultExport  = regexp.MustCompile(`export default[ (]`)
	factoryExport  = regexp.MustCompile(`typeof module\s*===?\s*["']object["']\)\s*\{?\s*module\.exports\s*=\s*([\w$]+)`)
	settingsGlobal = regexp.MustCompile(`typeof ([\w$]+)\s*!==?\s*["']undefined["']\s*\?\s*[\w$]+\s*:\s*\{\}`)
	notForWeb      = regexp.MustCompile(`ENVIRONMENT_IS_WEB\s*=\s*(?:false|!1)`)
)

func readScript(text []byte) (script, error) {
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	switch {
	case notForWeb.Match(text) || has("web environment detected but not enabled"):
		return script{}, errors.New("it was not built for a browser; add web to -sENVIRONMENT, or leave that setting out")
	case has("NODERAWFS is currently only supported"):
		return script{}, errors.New("it was built for Node alone; link it without -sNODERAWFS")
	}
	s := script{
		form: "classic", global: "Module", terminal: "/dev/tty1",
		threaded: has("em-pthread") || has("SharedArrayBuffer"), proxied: has("_emscripten_proxy_main"),
	}
	if defaultExport.Match(text) {
		s.form = "module"
	} else if match := factoryExport.FindSubmatch(text); match != nil {
		s.form, s.global = "factory", string(match[1])
	} else if match := settingsGlobal.FindSubmatch(text); match != nil {
		s.global = string(match[1])
	}
	if has("_wasmfs_") {
		s.terminal = "/dev/stderr"
	}
	// This message of Asyncify's outlasts any minifier.
	if has("invalid state: ") {
		s.asyncify = &asyncify{Main: exportName(text, "_main"), StartUnwind: exportName(text, "_asyncify_start_unwind")}
		if s.asyncify.Main == "" || s.asyncify.StartUnwind == "" {
			return script{}, errors.New("its exit could not be told from a sleep; link a program that has -sASYNCIFY without --closure")
		}
	}
	return s, nil
}

// exportName returns the name of the export that the script binds to a variable, or "".
func exportName(text []byte, variable string) string {
	binding := regexp.MustCompile(variable + `\s*=\s*(?:Module\[["']\w+["']\]\s*=\s*)?(?:wasmExports\[|createExportWrapper\()["']([\w$]+)`)
	for _, match := range binding.FindAllSubmatchIndex(text, -1) {
		if before := text[max(match[0]-1, 0)]; bytes.IndexByte([]byte(" \t\n,;({"), before) >= 0 {
			return string(text[match[2]:match[3]])
		}
	}
	return ""
}
