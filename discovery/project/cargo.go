package project

// Rust is the language of Cargo's test targets and of the test binaries built from them.
const Rust Language = "rust"

// CargoTarget is what Cargo builds into one test binary. Its project's Dir is the package's folder,
// and its project's BuildFlags have the features.
type CargoTarget struct {
	// Manifest is the package's Cargo.toml.
	Manifest, Package string
	// WorkspaceDir has the Cargo.lock, and the compiler's relative paths start from it.
	WorkspaceDir string
	// Kind is "lib", "bin", "test", "example" or "bench": the name of the flag that selects the target.
	Kind, Name string
	// Features are more that this target alone needs, joined by commas.
	Features string
}

// Flags select the target in `cargo test`.
func (t CargoTarget) Flags() []string {
	flags := []string{"--" + t.Kind}
	if t.Kind != "lib" {
		flags[0] += "=" + t.Name
	}
	if t.Features != "" {
		flags = append(flags, "--features="+t.Features)
	}
	return flags
}
