package vitest

import (
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// A source file with tests of its own finds Vitest at inSourceExpression, while it is the file that runs.
// Builds define that as a name, and each module that mentions it gets the name declared.
const (
	inSourceExpression = "import.meta.vitest"
	inSourceName       = "__inSourceVitest"
)

func inSourcePlugin() api.Plugin {
	return api.Plugin{Name: "in-source", Setup: func(build api.PluginBuild) {
		if _, defined := build.InitialOptions.Define[inSourceExpression]; !defined {
			build.InitialOptions.Define[inSourceExpression] = inSourceName
		}
	}}
}

// Amend declares the name at a module's end, from where an import is hoisted.
func (f *Framework) Amend(path, code string) string {
	if !strings.Contains(code, inSourceExpression) {
		return code
	}
	value := fmt.Sprintf("{ vitest: globalThis.__vitest_worker__?.filepath === %s ? __vitest_index__ : undefined }", quote(slashed(path)))
	return fmt.Sprintf("%s\n;import { vitest as %s } from %s", code, inSourceName, quote("footlight-value:"+value))
}
