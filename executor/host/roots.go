package host

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"footlight/discovery"
)

// Access is what a page may do with a path. Each level includes those before it.
type Access int

// The levels of access.
const (
	Look  Access = iota // see that it exists, and its size and times
	Read                // read it, or list it
	Write               // make, change or remove it
)

// Root is a file or folder that a page may use.
type Root struct {
	Path   string
	Access Access
	// Plain is set where a file with a secret's name is no secret, such as in a test's own temporary space.
	Plain bool
}

// Roots confines a page to some files and folders, wherever its paths' links and dot-dots lead.
type Roots struct {
	roots []Root
	// ways are the roots' paths, as given and as resolved. A page may look at their ancestors on its way in.
	ways []string
}

// Refusal is the error of a path that a page may not use.
type Refusal struct {
	Path, Reason string
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s: %s", r.Path, r.Reason) }

// Unwrap makes a refusal a permission error to the page.
func (r *Refusal) Unwrap() error { return syscall.EACCES }

// NewRoots confines to the roots. They need not exist yet.
func NewRoots(roots ...Root) *Roots {
	r := &Roots{}
	for _, root := range roots {
		if root.Path == "" {
			continue
		}
		given := root.Path
		root.Path = resolve(given, true)
		r.ways = append(r.ways, given, root.Path)
		r.roots = append(r.roots, root)
	}
	return r
}

// Check returns a Refusal unless the page may have that access to an absolute path.
// With follow, a link at the path's end stands for its target.
func (r *Roots) Check(name string, want Access, follow bool) error {
	actual := resolve(name, follow)
	reason := "it is outside the folders that tests may use"
	for _, root := range r.roots {
		switch {
		case !discovery.Within(root.Path, actual):
		case want > root.Access:
			reason = "tests may read it but not change it"
		case want > Look && !root.Plain && IsSecret(discovery.Rel(root.Path, actual)):
			reason = "repositories, .env files and keys are kept from tests, except under testdata"
		default:
			return nil
		}
	}
	if want == Look && r.LeadsIn(actual) {
		return nil
	}
	return &Refusal{Path: name, Reason: reason}
}

// LeadsIn reports whether a path is spelled as an ancestor of a root.
func (r *Roots) LeadsIn(name string) bool {
	return slices.ContainsFunc(r.ways, func(way string) bool { return discovery.Within(filepath.Clean(name), way) })
}

// resolve returns where the system would take a path: unlike filepath.EvalSymlinks, also one that does not
// exist yet, or ends in a link to nothing, whose target an open would create.
func resolve(name string, follow bool) string {
	const maxLinks = 255 // more than any system follows, so the call itself fails
	volume := filepath.VolumeName(name)
	actual, rest := volume+string(filepath.Separator), filepath.ToSlash(name[len(volume):])
	for links := 0; rest != ""; {
		var element string
		var more bool
		element, rest, more = strings.Cut(rest, "/")
		next := filepath.Join(actual, element)
		target, err := os.Readlink(next)
		if err != nil || !more && !follow || links == maxLinks {
			actual = next
			continue
		}
		links++
		if filepath.IsAbs(target) {
			volume = filepath.VolumeName(target)
			actual, target = volume+string(filepath.Separator), target[len(volume):]
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	return actual
}

// IsSecret reports whether a path within a root holds credentials by its name. Fixtures under testdata do not.
func IsSecret(inside string) bool {
	patterns := []string{
		".git", ".hg", ".svn", ".env", ".env.*", ".envrc", ".ssh", ".aws", ".gnupg", ".npmrc", ".netrc", ".git-credentials",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "*.pem", "*.key", "*.p12", "*.pfx",
	}
	// Some file systems ignore letter case.
	for name := range strings.SplitSeq(strings.ToLower(filepath.ToSlash(inside)), "/") {
		if name == "testdata" {
			return false
		}
		if slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, name); return ok }) {
			return true
		}
	}
	return false
}
