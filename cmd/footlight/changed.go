package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"footlight/discovery/process"
	"footlight/discovery/tree"
)

// uncommitted is the REF of a bare --changed.
const uncommitted = "HEAD"

// changedFlag is --changed [REF]. The flag parser knows optional values only after an equals sign.
type changedFlag struct {
	flags *pflag.FlagSet
	given bool
	ref   string
	// next is the position of the argument that follows the flag.
	next int
}

func (c *changedFlag) addTo(flags *pflag.FlagSet) {
	c.flags = flags
	flags.VarPF(c, "changed", "", "run only the tests that uncommitted changes can affect, and those since the merge base with `REF`").NoOptDefVal = uncommitted
}

func (c *changedFlag) Set(ref string) error {
	c.given, c.ref, c.next = true, ref, c.flags.NArg()
	return nil
}

func (c *changedFlag) String() string { return c.ref }
func (c *changedFlag) Type() string   { return "string" }

// takeRef takes the argument after the flag as its REF, unless it names tests and no commit. It returns the others.
func (c *changedFlag) takeRef(ctx context.Context, args []string) []string {
	if c.ref != uncommitted || c.next >= len(args) {
		return args
	}
	arg := args[c.next]
	file, _, _ := strings.Cut(arg, ":")
	if _, err := os.Stat(file); err == nil || filepath.IsAbs(arg) || strings.HasSuffix(arg, "/...") {
		if _, err := commitOf(ctx, arg); err != nil {
			return args
		}
	}
	c.ref = arg
	return slices.Delete(slices.Clone(args), c.next, c.next+1)
}

func (r *runner) affectedByChanges(ctx context.Context, tests *tree.Tree, selection tree.Selection) (choice, error) {
	paths, err := changedSince(ctx, r.folders[0], r.changed.ref)
	if err != nil {
		return choice{}, fmt.Errorf("--changed: %w", err)
	}
	if paths = slices.DeleteFunc(paths, r.isOwnOutput); len(paths) > 0 {
		r.engine.Learn(ctx, tests, selection)
	}
	if affected, found := selection.Within(tests, r.engine.Affected(tests, paths)); found {
		return choice{tests: tests, selection: affected}, ctx.Err()
	}
	if r.changed.ref == uncommitted {
		return choice{tests: tests, nothing: "No test is affected by uncommitted changes."}, ctx.Err()
	}
	return choice{tests: tests, nothing: "No test is affected by the changes since " + r.changed.ref + "."}, ctx.Err()
}

// isOwnOutput reports whether a file is where this command's reports go.
func (r *runner) isOwnOutput(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	same := func(other os.FileInfo, err error) bool { return err == nil && os.SameFile(info, other) }
	return same(os.Stdout.Stat()) || same(os.Stderr.Stat()) || same(os.Stat(r.junit)) || same(os.Stat(r.html))
}

// changedSince lists the files of the working folder's repository that differ from its merge base with ref, or are untracked.
func changedSince(ctx context.Context, folder, ref string) ([]string, error) {
	place, err := git(ctx, "", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, err
	}
	top, prefix, _ := strings.Cut(place, "\n")
	names, err := changedNames(ctx, top, ref)
	var paths []string
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		// Git resolves links, and the tree spells paths as the user did.
		if inside, ok := strings.CutPrefix(name, prefix); ok {
			paths = append(paths, filepath.Join(folder, inside))
		} else {
			paths = append(paths, filepath.Join(top, name))
		}
	}
	return paths, err
}

func changedNames(ctx context.Context, top, ref string) (string, error) {
	commit, err := commitOf(ctx, ref)
	if err != nil && ref == uncommitted { // Before the first commit, every file is new.
		return git(ctx, top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	} else if err != nil {
		return "", fmt.Errorf("%q is no branch, tag or commit of this repository", ref)
	}
	base, err := git(ctx, top, "merge-base", commit, "HEAD")
	if err != nil {
		return "", fmt.Errorf("%s and HEAD have no commit in common; in a shallow clone, fetch more history", ref)
	}
	// A renamed file counts under both its names.
	tracked, err := git(ctx, top, "diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", base, "--")
	if err != nil {
		return "", err
	}
	untracked, err := git(ctx, top, "ls-files", "-z", "--others", "--exclude-standard")
	return tracked + untracked, err
}

// commitOf is the only place where git sees the user's REF, and it cannot take it for an option there.
func commitOf(ctx context.Context, ref string) (string, error) {
	return git(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := process.Command(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); err != nil && stderr.Len() > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(stderr.String()))
	} else if err != nil {
		return "", fmt.Errorf("running git: %w", err)
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}
