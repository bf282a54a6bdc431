package script

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
)

// overlay lays a footlight.json's settings over a plan's page. It changes none of what the page refers to.
func (s *survey) overlay(p *plan, units []*unit) error {
	page, script, root := p.Page, &p.settings.Script, p.settings.Root
	scripts, err := s.pageFiles(p, script.Scripts, "scripts")
	if err != nil {
		return err
	}
	setup, err := s.pageFiles(p, script.Setup, "setup")
	if err != nil {
		return err
	}
	for i := range setup {
		setup[i].Loading = project.Bundled
	}
	page.Files, page.Shared = slices.Concat(scripts, placeTests(*p, units, setup)), isShared(*p)

	var mounts []project.Mount
	for _, url := range longestFirst(script.Serve) {
		mount := project.Mount{URL: url, Path: project.Abs(root, script.Serve[url])}
		if info, err := os.Stat(mount.Path); (err != nil || info.IsDir()) && !strings.HasSuffix(url, "/") {
			mount.URL += "/"
		}
		mounts = append(mounts, mount)
	}
	stated := mounts
	for _, mount := range page.Mounts {
		if slices.ContainsFunc(stated, func(m project.Mount) bool { return m.URL == mount.URL }) {
			mount.URL = "/@project" + mount.URL
		}
		mounts = append(mounts, mount)
	}
	var proxies []project.Proxy
	for _, from := range longestFirst(script.Proxies) {
		proxies = append(proxies, project.Proxy{From: from, To: script.Proxies[from]})
	}
	page.Mounts, page.Proxies, page.Headers = mounts, append(proxies, page.Proxies...), merged(page.Headers, script.Headers)
	if script.IgnoreUncaught != nil {
		page.IgnoreUncaught = *script.IgnoreUncaught
	}
	overlayBundling(&page.Bundling, script.Bundling, root)
	return nil
}

// placeTests returns a page's files with the setup before the tests, which are among them only if they share the page.
func placeTests(p plan, units []*unit, setup []project.File) []project.File {
	unplaced := map[string]*unit{}
	for _, u := range units {
		unplaced[u.node.Path] = u
	}
	delete(unplaced, p.page)
	for _, path := range p.pageLoads {
		delete(unplaced, path)
	}
	var files []project.File
	for _, file := range p.Page.Files {
		if u := unplaced[file.Path]; u != nil {
			delete(unplaced, file.Path)
			files, setup = append(files, setup...), nil
			if !isShared(p) {
				continue
			}
			if p.settings.Script.Bundle != nil {
				file.Loading = loadingOf(p, u)
			}
		}
		files = append(files, file)
	}
	files = append(files, setup...)
	for _, u := range units {
		if isShared(p) && unplaced[u.node.Path] != nil {
			files = append(files, project.File{Loading: loadingOf(p, u), Path: u.node.Path})
		}
	}
	return files
}

// pageFiles expands a list of things to load. One that is missing would change results, and so is an error.
func (s *survey) pageFiles(p *plan, patterns []string, key string) ([]project.File, error) {
	for _, pattern := range patterns {
		if !strings.HasPrefix(pattern, "!") && len(s.expand(p, []string{pattern})) == 0 {
			return nil, fmt.Errorf("%s: no file in %s matches %q in %q", project.ConfigFile, p.settings.Root, pattern, key)
		}
	}
	var files []project.File
	for _, path := range s.expand(p, patterns) {
		file := project.File{Loading: project.Classic, Path: path}
		switch {
		case extension(path) == ".css":
			file.Loading = project.Stylesheet
		case extension(path) == ".mjs":
			file.Loading = project.Module
		case isPage(path):
			file.Loading = project.Markup
		}
		if project.IsURL(path) {
			file.Path, file.URL = "", path
		}
		files = append(files, file)
	}
	return files, nil
}

func overlayBundling(b *project.Bundling, over project.Bundling, root string) {
	alias := maps.Clone(over.Alias)
	for from, to := range alias {
		if strings.HasPrefix(to, ".") {
			alias[from] = project.Abs(root, to)
		}
	}
	b.Alias, b.Define = merged(b.Alias, alias), merged(b.Define, over.Define)
	b.Externals, b.Loaders = merged(b.Externals, over.Externals), merged(b.Loaders, over.Loaders)
	b.Inject, b.Modules = slices.Concat(b.Inject, allAbs(root, over.Inject)), slices.Concat(b.Modules, allAbs(root, over.Modules))
	b.Conditions = slices.Concat(b.Conditions, over.Conditions)
	if over.MainFields != nil {
		b.MainFields = over.MainFields
	}
	if over.Extensions != nil {
		b.Extensions = over.Extensions
	}
	if over.Tsconfig != "" {
		b.Tsconfig = project.Abs(root, over.Tsconfig)
	}
	b.JSX, b.JSXImportSource = cmp.Or(over.JSX, b.JSX), cmp.Or(over.JSXImportSource, b.JSXImportSource)
	b.JSXFactory, b.JSXFragment = cmp.Or(over.JSXFactory, b.JSXFactory), cmp.Or(over.JSXFragment, b.JSXFragment)
}

// mountAll gives a URL to the packages that a monorepo has hoisted, and to each other file that the page loads.
// It serves no more of the folders above the project than that.
func (s *survey) mountAll(page *project.Page, dir string, units []*unit) {
	page.Mounts = slices.Clone(page.Mounts)
	mount := func(path, end string) {
		if path != "" && !slices.ContainsFunc(page.Mounts, func(m project.Mount) bool { return discovery.Within(m.Path, path) }) {
			url := fmt.Sprintf("/@%d/%s%s", len(page.Mounts), filepath.Base(path), end)
			page.Mounts = append(page.Mounts, project.Mount{URL: url, Path: path})
		}
	}
	for at := range discovery.Upward(dir) {
		if modules := filepath.Join(at, "node_modules"); s.manifest(at) != nil && s.pass.Has(modules) {
			mount(modules, "/")
		}
	}
	mount(page.Framework.Script, "")
	for _, file := range page.Files {
		mount(file.Path, "")
	}
	for _, u := range units {
		// A module's imports are beside it.
		mount(filepath.Dir(u.node.Path), "/")
	}
}

func merged(base, over map[string]string) map[string]string {
	if len(over) == 0 {
		return base
	}
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

func allAbs(dir string, paths []string) []string {
	var all []string
	for _, path := range paths {
		all = append(all, project.Abs(dir, path))
	}
	return all
}

// longestFirst orders URL paths so that each comes before those that it begins with.
func longestFirst(byURL map[string]string) []string {
	urls := slices.Sorted(maps.Keys(byURL))
	slices.Reverse(urls)
	return urls
}
