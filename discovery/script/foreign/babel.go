package foreign

import (
	"cmp"
	"regexp"

	"footlight/discovery/project"
)

// babelSettings are what evaluator/babel.ts gives.
type babelSettings struct {
	Presets, Plugins []babelItem
}

type babelItem struct {
	Name, Runtime, Pragma, PragmaFrag, ImportSource string
	Modules                                         any
}

var (
	babelPrefix = regexp.MustCompile(`^(@babel/|babel-)?(plugin-|preset-)?`)
	// standardPreset and standardPlugin only lower standard syntax, or measure coverage.
	standardPreset = regexp.MustCompile(`^(env|latest|modules|es20\d\d|stage-[34])$`)
	standardPlugin = regexp.MustCompile(`^(istanbul|external-helpers|syntax-.*|(transform|proposal)-(` +
		`runtime|regenerator|strict-mode|modules-commonjs|es3-.*|es2015-(arrow|block|class|comp|dest|for|func|lit|modules-c|obj|par|sh|spr|st|te|ty|un).*|` +
		`arrow-functions|async-.*|block-scop.*|class-properties|class-static-block|classes|computed-properties|destructuring|dynamic-import|` +
		`exponentiation-operator|export-namespace-from|for-of|json-strings|logical-assignment-operators|nullish-coalescing-operator|` +
		`numeric-separator|object-assign|object-rest-spread|optional-catch-binding|optional-chaining|parameters|private-.*|` +
		`shorthand-properties|spread|template-literals|unicode-.*))$`)
)

// apply reports whether the source has syntax that browsers lack: JSX or types.
func (s *babelSettings) apply(r *reading, b *project.Bundling) (needsCompiling bool) {
	check := func(what string, items []babelItem, standard *regexp.Regexp) {
		for _, item := range items {
			switch name := babelPrefix.ReplaceAllString(packageName(item.Name), ""); name {
			case "react", "transform-react-jsx":
				needsCompiling = true
				b.JSX = cmp.Or(map[string]string{"automatic": "automatic"}[item.Runtime], "transform")
				b.JSXFactory, b.JSXFragment, b.JSXImportSource = item.Pragma, item.PragmaFrag, item.ImportSource
			case "typescript", "transform-typescript":
				needsCompiling = true
			default:
				if !standard.MatchString(name) {
					r.refuse("the Babel %s %s", what, packageName(item.Name))
				} else if item.Modules == "amd" || item.Modules == "umd" || item.Modules == "systemjs" {
					r.refuse("Babel's %s modules", item.Modules)
				}
			}
		}
	}
	check("preset", s.Presets, standardPreset)
	check("plug-in", s.Plugins, standardPlugin)
	return needsCompiling
}
