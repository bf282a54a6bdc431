package foreign

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// viteSettings are what evaluator/vite.ts writes.
type viteSettings struct {
	Root, Mode, PublicDir                      string
	InlineLimit                                int
	IsProduction, PreserveSymlinks             bool
	Conditions, MainFields, Extensions, Dedupe []string
	EnvPrefixes, PlainPresets, Configured      []string
	Define, Proxy, Headers, Unfollowed         map[string]any
	Alias                                      []struct{ Find, Replacement, CustomResolver any }
	Esbuild                                    struct{ JSX, JSXFactory, JSXFragment, JSXImportSource string }
	// Oxc is there from Vite 8 on.
	Oxc *section[struct {
		JSX section[struct{ Runtime, Pragma, PragmaFrag, ImportSource string }]
	}]
	Plugins []struct {
		Name  string
		Hooks []string
	}
}

func (v viteSettings) apply(r *reading, page *project.Page, env map[string]any) {
	vite := page.Vite
	vite.Mode, vite.PublicDir, vite.Dedupe, vite.PreserveSymlinks = v.Mode, r.spell(v.PublicDir), v.Dedupe, v.PreserveSymlinks
	if vite.PublicDir != "" {
		page.Mounts = slices.Insert(page.Mounts, 0, project.Mount{URL: "/", Path: vite.PublicDir})
	}
	vite.InlineLimit = v.InlineLimit
	put(&vite.Env, "SSR", json.RawMessage("false"))
	for name, value := range env {
		vite.Env[name] = json.RawMessage(toJSON(value))
	}
	page.Bundling = v.bundling()
	for _, alias := range v.Alias {
		addViteAlias(r, vite, alias.Find, alias.Replacement, alias.CustomResolver)
	}
	v.sortPlugins(r, vite)
	for _, from := range slices.Sorted(maps.Keys(v.Proxy)) {
		page.Proxies = append(page.Proxies, viteProxy(r, from, v.Proxy[from])...)
	}
	for name, value := range v.Headers {
		put(&page.Headers, name, headerValue(value))
	}
	r.ignore(v.Unfollowed)
}

func headerValue(value any) string {
	values, ok := value.([]any)
	if !ok {
		return asText(value)
	}
	texts := make([]string, len(values))
	for i, item := range values {
		texts[i] = asText(item)
	}
	return strings.Join(texts, ", ")
}

func (v viteSettings) bundling() project.Bundling {
	b := project.Bundling{Extensions: v.Extensions}
	if v.MainFields != nil {
		b.MainFields = appendNew(slices.Clone(v.MainFields), "main") // Vite tries it last, listed or not
	}
	for _, condition := range v.Conditions {
		if condition == "development|production" {
			if condition = "development"; v.IsProduction {
				condition = "production"
			}
		}
		b.Conditions = appendNew(b.Conditions, condition)
	}
	for name, value := range v.Define {
		put(&b.Define, name, asText(value))
	}
	if v.Esbuild.JSX != "preserve" {
		b.JSX = v.Esbuild.JSX
	}
	b.JSXFactory, b.JSXFragment, b.JSXImportSource = v.Esbuild.JSXFactory, v.Esbuild.JSXFragment, v.Esbuild.JSXImportSource
	if v.Oxc != nil {
		jsx := v.Oxc.value.JSX.value
		if b.JSX = "automatic"; jsx.Runtime == "classic" {
			b.JSX = "transform"
		}
		b.JSXFactory, b.JSXFragment, b.JSXImportSource = jsx.Pragma, jsx.PragmaFrag, jsx.ImportSource
	}
	if slices.Contains(v.PlainPresets, reactSWC) {
		b.JSX = "automatic"
	}
	return b
}

var (
	// viteClient matches the aliases that Vite adds for its own client.
	viteClient = regexp.MustCompile(`^\^\\/\?@vite\\/`)
	// replacementPart matches what JavaScript's replace expands, and any other dollar sign.
	replacementPart = regexp.MustCompile(`\$(\d\d?|&|<\w+>|\$)?`)
)

func addViteAlias(r *reading, vite *project.Vite, find, replacement, resolver any) {
	source, flags, isPattern := asRegexp(find)
	to, isText := replacement.(string)
	switch {
	case viteClient.MatchString(source):
		return
	case !isText:
		r.fail("the alias for %s has a function as its replacement: give it as a string", cmp.Or(source, asText(find)))
		return
	case resolver != nil:
		r.notice("the customResolver of the alias for %s is ignored", cmp.Or(source, asText(find)))
	}
	if !isPattern {
		vite.Aliases = append(vite.Aliases, project.Alias{Find: asText(find), Replacement: to})
		return
	}
	pattern := source
	if strings.Contains(flags, "i") {
		pattern = "(?i)" + source
	}
	if _, err := regexp.Compile(pattern); err != nil {
		r.fail("the alias for /%s/ cannot be followed, so write it without lookarounds and backreferences: %w", source, err)
		return
	}
	vite.Aliases = append(vite.Aliases, project.Alias{Pattern: pattern, Replacement: replacementPart.ReplaceAllStringFunc(to, func(part string) string {
		switch part {
		case "$", "$$":
			return "$$"
		case "$&":
			return "${0}"
		}
		return "${" + strings.Trim(part, "$<>") + "}"
	})})
}

const reactSWC = "@vitejs/plugin-react-swc"

// refreshPlugin matches the parts of React's plug-ins that serve hot updates, which Vitest turns off.
var refreshPlugin = regexp.MustCompile(`^vite:react(-refresh.*|:refresh-wrapper|-virtual-preamble|-swc:resolve-runtime)$`)

// presetOf returns the package of a plug-in that needs no Node while it has no options.
func presetOf(plugin string) string {
	switch {
	case strings.HasPrefix(plugin, "vite:react-swc"):
		return reactSWC
	case plugin == "vite:preact-jsx", strings.HasPrefix(plugin, "preact:"), strings.HasPrefix(plugin, "prefresh"):
		return "@preact/preset-vite"
	case plugin == "vite-tsconfig-paths":
		return plugin
	}
	return ""
}

// sortPlugins picks those that bear on modules. What one has done to the config is in the settings already.
func (v viteSettings) sortPlugins(r *reading, vite *project.Vite) {
	var serving []string
	vite.Plugins = slices.Clone(v.Configured)
	for _, plugin := range v.Plugins {
		switch {
		case len(plugin.Hooks) == 0, refreshPlugin.MatchString(plugin.Name), slices.Contains(v.PlainPresets, presetOf(plugin.Name)):
		case slices.ContainsFunc(plugin.Hooks, func(hook string) bool { return hook != "configureServer" && hook != "transformIndexHtml" }):
			vite.Plugins = appendNew(vite.Plugins, plugin.Name)
		case !strings.HasPrefix(plugin.Name, "vite-plugin-svelte"):
			serving = appendNew(serving, plugin.Name)
		}
	}
	if len(serving) > 0 {
		r.notice("the page and its requests do not go through these plug-ins: %s", strings.Join(serving, ", "))
	}
}

func viteProxy(r *reading, from string, setting any) []project.Proxy {
	target, _ := setting.(string)
	options, _ := setting.(map[string]any)
	if options != nil {
		target, _ = options["target"].(string)
	}
	if !strings.HasPrefix(from, "/") || !project.IsURL(target) || options["rewrite"] != nil || options["bypass"] != nil {
		r.notice("server.proxy for %s is ignored, since it is more than a path and an http address: state it under `proxies` in footlight.json", from)
		return nil
	}
	for _, name := range []string{"configure", "headers", "auth"} {
		r.ignore(map[string]any{name + " of server.proxy for " + from: options[name]})
	}
	return []project.Proxy{{From: from, To: strings.TrimSuffix(target, "/") + from}}
}
