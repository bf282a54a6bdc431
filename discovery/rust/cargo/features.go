package cargo

import (
	"maps"
	"slices"
	"strings"
)

// FeatureFlags returns the flag that turns on some features in a package, if it needs one. Settings may span a
// workspace, so it leaves out those that only other members have. One that none has is left for Cargo to refuse.
func (ms *Manifests) FeatureFlags(m *Manifest, features []string) []string {
	root := ms.Root(m)
	features = slices.DeleteFunc(slices.Clone(features), func(feature string) bool {
		has := func(member *Manifest) bool { return member.hasFeature(root, feature) }
		return !has(m) && slices.ContainsFunc(ms.Members(root), has)
	})
	if len(features) == 0 {
		return nil
	}
	return []string{"--features=" + strings.Join(features, ",")}
}

// hasFeature takes a feature's name, that of an optional dependency, or PACKAGE/FEATURE.
func (m *Manifest) hasFeature(root *Manifest, feature string) bool {
	name, _, qualified := strings.Cut(feature, "/")
	if _, declared := m.file.Features[feature]; declared || qualified && name == m.Name {
		return true
	}
	for d := range m.dependencies(root) {
		if d.key == name && (qualified || d.optional) {
			return true
		}
	}
	return false
}

// Enabled returns the features that are on when a package is tested with some flags of Cargo's.
func (ms *Manifests) Enabled(m *Manifest, flags []string) map[string]bool {
	pending := namedFeatures(flags)
	if !slices.Contains(flags, "--no-default-features") {
		pending = append(pending, "default")
	}
	all := slices.Contains(flags, "--all-features")
	if all {
		pending = slices.AppendSeq(pending, maps.Keys(m.file.Features))
	}
	for d := range m.dependencies(ms.Root(m)) {
		// A package turns on features for its tests by depending on itself.
		if d.dir == m.Dir {
			pending = append(pending, d.features...)
		} else if all && d.optional {
			pending = append(pending, d.key)
		}
	}
	on := map[string]bool{}
	for i := 0; i < len(pending); i++ {
		feature := strings.TrimPrefix(pending[i], m.Name+"/")
		if on[feature] {
			continue
		}
		on[feature], pending = true, append(pending, m.file.Features[feature]...)
		if name, _, qualified := strings.Cut(feature, "/"); qualified {
			pending = append(pending, name)
		}
	}
	return on
}

func namedFeatures(flags []string) []string {
	var features []string
	for i, flag := range flags {
		list, named := strings.CutPrefix(flag, "--features")
		if !named {
			list, named = strings.CutPrefix(flag, "-F")
		}
		if !named {
			continue
		}
		if list == "" && i+1 < len(flags) {
			list = flags[i+1]
		}
		features = append(features, strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("=, ", r) })...)
	}
	return features
}
