package tester

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/testpage"
)

// typesPackage is where TypeScript looks for the types of an import that has no package of its own.
const typesPackage = "node_modules/@types/footlight"

// Package is a folder whose tests share one footlight.d.ts.
type Package struct {
	Dir     string
	Testers []project.Tester
	// Files are its test files.
	Files []string
}

// Packages groups the script projects of a tree by their nearest package.json.
func Packages(tests *tree.Tree) []Package {
	byDir, byProject := map[string]*Package{}, map[*project.Project]*Package{}
	for _, p := range scriptProjects(tests) {
		dir := PackageDir(p.Dir)
		if byDir[dir] == nil {
			byDir[dir] = &Package{Dir: dir}
		}
		byProject[p] = byDir[dir]
		byDir[dir].Testers = append(byDir[dir].Testers, p.Testers...)
	}
	for _, node := range tests.Units() {
		if p := byProject[node.Unit.Project]; p != nil {
			p.Files = append(p.Files, node.Unit.Path)
		}
	}
	var packages []Package
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		packages = append(packages, *byDir[dir])
	}
	return packages
}

// PackageDir returns the nearest folder with a package.json or a footlight.json, or else the folder itself.
func PackageDir(dir string) string {
	for at := range discovery.Upward(dir) {
		for _, name := range []string{"package.json", project.ConfigFile} {
			if _, err := os.Stat(filepath.Join(at, name)); err == nil {
				return at
			}
		}
	}
	return dir
}

// WriteTypes declares the footlight module and the package's testers, and returns the file's path.
// If a program fails, its testers are left out and that is the error.
func (s *Service) WriteTypes(ctx context.Context, p Package) (string, error) {
	testers, faults := s.Describe(ctx, p.Testers)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	const name = "footlight.d.ts"
	dir := filepath.Join(p.Dir, filepath.FromSlash(typesPackage))
	err := errors.Join(
		os.MkdirAll(dir, 0o777),
		update(filepath.Join(dir, "package.json"), `{"name": "@types/footlight", "version": "0.0.0", "types": "`+name+`"}`+"\n"),
		update(filepath.Join(dir, name), "// Written by Footlight, which will replace any change.\n\n"+testpage.Declarations+declarations(testers)),
	)
	if err != nil {
		return "", fmt.Errorf("writing the module's types: %w", err)
	}
	return filepath.Join(dir, name), faults
}

// update leaves a file alone that has the text already, so that editors do not read it again.
func update(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

// declarations adds to the module's interface Testers.
func declarations(testers []Description) string {
	var out strings.Builder
	member := func(indent, doc, format string, args ...any) {
		if doc = strings.TrimSpace(doc); doc != "" {
			fmt.Fprintf(&out, "%s/** %s */\n", indent, strings.ReplaceAll(doc, "*/", `*\/`))
		}
		fmt.Fprintf(&out, indent+format+"\n", args...)
	}
	out.WriteString("\nexport interface Testers {\n")
	for _, tester := range testers {
		member("  ", tester.Doc, "%s: {", quoted(tester.Name))
		for _, action := range tester.Actions {
			if len(action.Params) == 0 {
				member("    ", action.Doc, "%s(args?: Record<string, never>): Promise<Answer>;", quoted(action.Name))
				continue
			}
			required := slices.ContainsFunc(action.Params, func(p Param) bool { return p.Default == nil })
			member("    ", action.Doc, "%s(args%s: {", quoted(action.Name), optionalIf(!required))
			for _, param := range action.Params {
				doc := param.Doc
				if param.Default != nil {
					doc += " @default " + string(param.Default)
				}
				member("      ", doc, "%s%s: %s;", quoted(param.Name), optionalIf(param.Default != nil), param.typeScript())
			}
			out.WriteString("    }): Promise<Answer>;\n")
		}
		out.WriteString("  };\n")
	}
	return out.String() + "}\n"
}

func optionalIf(optional bool) string {
	if optional {
		return "?"
	}
	return ""
}

func (p Param) typeScript() string {
	name := strings.NewReplacer("integer", "number", "array", "readonly unknown[]").Replace(p.Type)
	if string(p.Default) == "null" {
		name += " | null"
	}
	return name
}
