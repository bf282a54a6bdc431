package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

type manifest = map[string]any

// packNPMLauncher packs the folder npm as the package footlight. It does not depend on the platforms' packages, even
// optionally: npm would look for those on a registry, where anyone may own their names.
func (r *release) packNPMLauncher() error {
	files, err := readFiles("npm/package.json", "npm/launch.mjs", "npm/testers.d.ts.in", "testpage/footlight.d.ts", "LICENSE", "README.md")
	if err != nil {
		return err
	}
	template, launcher, testers, types := files[0], files[1], files[2], files[3]
	launcher.executable = true
	types.data = slices.Concat(types.data, []byte("\n"), testers.data)

	var m manifest
	if err := json.Unmarshal(template.data, &m); err != nil {
		return fmt.Errorf("reading npm/package.json: %w", err)
	}
	return r.packNPM(m, append([]file{launcher, types}, files[4:]...))
}

func (r *release) packNPMBinary(target platform, built []file) error {
	return r.packNPM(manifest{
		"name":            target.npmPackage(),
		"description":     "Footlight's binary for " + target.String(),
		"license":         "MIT",
		"os":              []string{target.nodeOS()},
		"cpu":             []string{target.nodeArch()},
		"preferUnplugged": true,
	}, built)
}

func (r *release) packNPM(m manifest, files []file) error {
	m["version"] = r.version
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	path := r.add(fmt.Sprintf("%s-%s.tgz", m["name"], r.version))
	return writeArchive(path, "package", append([]file{{name: "package.json", data: data}}, files...))
}
