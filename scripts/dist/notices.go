package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_]\w+)?(\.(md|txt))?$`)

// notices gathers the licences of Go and of all that is linked into a platform's binary.
func notices(ctx context.Context, target platform) ([]byte, error) {
	const format = `{{if .Standard}}Go{{"\t"}}{{.Root}}{{"\t"}}{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}{{"\t"}}{{.Module.Dir}}{{"\t"}}{{.Dir}}{{end}}`
	listed, err := output(target.goCommand(ctx, "list", "-deps", "-f", format, program))
	if err != nil {
		return nil, err
	}
	byTitle := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		module, root, dir := fields[0], fields[1], fields[2]
		found, err := licencesAbove(dir, root)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be passed on", module, root)
		}
		for _, licence := range found {
			byTitle[path.Join(module, filepath.ToSlash(strings.TrimPrefix(licence, root)))] = licence
		}
	}
	text := bytes.NewBufferString("Footlight contains the software below, under these terms.\n")
	for _, title := range slices.Sorted(maps.Keys(byTitle)) {
		terms, err := os.ReadFile(byTitle[title])
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(text, "\n==== %s ====\n\n%s\n", title, bytes.TrimSpace(terms))
	}
	return text.Bytes(), nil
}

// licencesAbove looks from a package's folder up to its module's, since code that a module took in has terms of its own.
func licencesAbove(dir, root string) ([]string, error) {
	var found []string
	for ; len(dir) >= len(root); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
				found = append(found, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found, nil
}
