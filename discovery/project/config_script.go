package project

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/tailscale/hujson"
)

// ScriptSettings are the keys for JavaScript and TypeScript. Paths are as written, and start from the project's root.
type ScriptSettings struct {
	Tests, Exclude   []string
	Config, Page     string
	Framework        FrameworkName
	FrameworkOptions json.RawMessage
	Scripts, Setup   []string
	// Bundle and Isolate are nil where the config leaves them to the project.
	Bundle, Isolate         *bool
	Bundling                Bundling
	Serve, Proxies, Headers map[string]string
	IgnoreUncaught          *bool
}

// NamesTests reports whether the settings say where the tests are.
func (s *ScriptSettings) NamesTests() bool {
	return len(s.Tests) > 0 || s.Config != "" || s.Page != ""
}

func (d decoder) scriptKeys(s *ScriptSettings) fields {
	return fields{
		"tests":            d.strings(&s.Tests, negatableGlob),
		"exclude":          d.strings(&s.Exclude, glob),
		"config":           d.string(&s.Config, nil),
		"page":             d.string(&s.Page, nil),
		"framework":        d.string((*string)(&s.Framework), oneOf(string(Mocha), string(Jasmine), string(QUnit), string(Vitest))),
		"frameworkOptions": d.rawObject(&s.FrameworkOptions),
		"scripts":          d.strings(&s.Scripts, negatableGlob),
		"setup":            d.strings(&s.Setup, negatableGlob),
		"bundle": func(key string, value hujson.Value) error {
			if value.Value.Kind() == '{' {
				s.Bundle = new(true)
				return d.object(key, value, d.bundlingKeys(&s.Bundling))
			}
			if d.bool(&s.Bundle)(key, value) != nil {
				return d.errorf(value, "%q must be true, false or an object of options", key)
			}
			return nil
		},
		"isolate":        d.bool(&s.Isolate),
		"serve":          d.checkedMap(&s.Serve, urlPath, nil),
		"proxies":        d.checkedMap(&s.Proxies, urlPath, proxyTarget),
		"headers":        d.stringMap(&s.Headers),
		"ignoreUncaught": d.bool(&s.IgnoreUncaught),
	}
}

func (d decoder) bundlingKeys(b *Bundling) fields {
	loader := oneOf("base64", "binary", "css", "dataurl", "empty", "file", "js", "json", "jsx", "local-css", "text", "ts", "tsx")
	return fields{
		"alias":           d.stringMap(&b.Alias),
		"define":          d.stringMap(&b.Define),
		"externals":       d.stringMap(&b.Externals),
		"inject":          d.strings(&b.Inject, nil),
		"loaders":         d.checkedMap(&b.Loaders, extension, loader),
		"conditions":      d.strings(&b.Conditions, nil),
		"mainFields":      d.strings(&b.MainFields, nil),
		"extensions":      d.strings(&b.Extensions, extension),
		"modules":         d.strings(&b.Modules, nil),
		"tsconfig":        d.string(&b.Tsconfig, nil),
		"jsx":             d.string(&b.JSX, oneOf("automatic", "transform")),
		"jsxFactory":      d.string(&b.JSXFactory, nil),
		"jsxFragment":     d.string(&b.JSXFragment, nil),
		"jsxImportSource": d.string(&b.JSXImportSource, nil),
	}
}

func negatableGlob(text string) error { return glob(strings.TrimPrefix(text, "!")) }

func extension(text string) error {
	if !strings.HasPrefix(text, ".") {
		return errors.New(`given with file extensions such as ".svg"`)
	}
	return nil
}

func urlPath(text string) error {
	if !strings.HasPrefix(text, "/") {
		return errors.New(`given with URL paths such as "/assets/"`)
	}
	return nil
}

// IsURL reports whether text is the address of another server.
func IsURL(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

func proxyTarget(text string) error {
	if urlPath(text) != nil && !IsURL(text) {
		return errors.New("a URL path, or an http or https address")
	}
	return nil
}
