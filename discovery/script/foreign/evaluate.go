package foreign

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/process"
	"footlight/discovery/scratch"
	"footlight/discovery/script/embedded"
)

//go:embed evaluator/*.ts
var evaluatorSource embed.FS

const (
	// evaluationLimit leaves room for a large bundler to load on a busy machine.
	evaluationLimit = time.Minute
	// shownOutput is how much of the end of a failed evaluation's output the user sees.
	shownOutput = 2000
	// answerMark stands on each side of the answer, among whatever else the evaluation prints.
	answerMark = "\x00footlight\x00"
)

// A request is the Request of evaluator/main.ts.
type request struct {
	Runner       string            `json:"runner"`
	Config       string            `json:"config"`
	Scratch      string            `json:"scratch"`
	Mark         string            `json:"mark"`
	Compiled     map[string]string `json:"compiled,omitempty"`
	Replaced     []string          `json:"replaced"`
	FrameworkURL string            `json:"frameworkURL"`
}

func newRequest(config string) request {
	return request{Runner: Runner(config), Config: config, Mark: answerMark, Replaced: replacedFrameworks(), FrameworkURL: frameworkURL}
}

type answer struct {
	Settings json.RawMessage
	Trace    trace
	Error    string
}

// A trace is what an evaluation depended on.
type trace struct {
	// Read are files and listed folders. Of the Probed paths, it only asked what is there.
	Read, Probed, Variables []string
	// Prefixes stand for all variables whose names begin so.
	Prefixes []string
	// Repeatable is set if it depended on nothing else, changed nothing, and saw no secret.
	Repeatable bool
	Listens    bool
}

func evaluate(ctx context.Context, node, config string) (*answer, error) {
	temporary, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer temporary.Close()
	script, err := writeEvaluator(temporary.Path())
	if err != nil {
		return nil, err
	}
	req := newRequest(config)
	req.Scratch = temporary.Path()
	if err := runnerOf(config).prepare(&req); err != nil {
		return nil, err
	}
	// The answer may hold secrets, and so goes through no file.
	var stdout, stderr bytes.Buffer
	ctx, cancel := context.WithTimeoutCause(ctx, evaluationLimit, fmt.Errorf("it did not finish in %v", evaluationLimit))
	defer cancel()
	cmd := process.Command(ctx, node, script)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = Dir(config), strings.NewReader(toJSON(req)), &stdout, &stderr
	runErr := process.Run(cmd)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	parts := bytes.Split(stdout.Bytes(), []byte(answerMark))
	if len(parts) != 3 {
		if cmd.ProcessState == nil {
			return nil, fmt.Errorf("starting Node: %w", runErr)
		}
		printed := append(stdout.Bytes(), stderr.Bytes()...)
		printed = bytes.TrimSpace(printed[max(0, len(printed)-shownOutput):])
		return nil, fmt.Errorf("it ended Node before it gave its settings (%v)\n%s", cmd.ProcessState, printed)
	}
	var a answer
	if err := json.Unmarshal(parts[1], &a); err != nil {
		return nil, err
	}
	if a.Error != "" {
		return nil, errors.New(strings.TrimPrefix(foreignFrame.ReplaceAllString(a.Error, ""), "Error: "))
	}
	return &a, nil
}

// foreignFrame matches the lines of a stack that are not the user's.
var foreignFrame = regexp.MustCompile(`\n(    at |- ).*(node:|data:text/|footlight-\d+.evaluator\.cjs|node_modules.(vite|vitest|rolldown|esbuild)[\\/]).*`)

func evaluatorProgram() embedded.Program {
	return embedded.Program{Source: evaluatorSource, Dir: "evaluator"}
}

func writeEvaluator(dir string) (script string, err error) {
	script = filepath.Join(dir, "evaluator.cjs")
	return script, evaluatorProgram().Write(script, api.FormatDefault)
}

var typeScriptFile = regexp.MustCompile(`(?i)\.[cm]?ts$`)

// compileTypeScript gives CommonJS for a config in TypeScript and for the TypeScript that it
// imports, by real path. They stay separate files, so that each knows where it is.
func compileTypeScript(config string) (map[string]string, error) {
	compiled := map[string]string{}
	if !typeScriptFile.MatchString(config) {
		return compiled, nil
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(config))
	if err != nil {
		return nil, err
	}
	graph := api.Build(api.BuildOptions{
		EntryPoints: []string{config}, AbsWorkingDir: dir, Metafile: true,
		Bundle: true, Platform: api.PlatformNode, Packages: api.PackagesExternal,
	})
	if err := buildError(graph.Errors); err != nil {
		return nil, err
	}
	var meta struct{ Inputs map[string]struct{} }
	if err := json.Unmarshal([]byte(graph.Metafile), &meta); err != nil {
		return nil, err
	}
	for input := range meta.Inputs {
		if !typeScriptFile.MatchString(input) {
			continue
		}
		file := resolve(dir, input)
		source, err := readText(file)
		if err != nil {
			return nil, err
		}
		address := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(file))}
		result := api.Transform(source, api.TransformOptions{
			Sourcefile: input, Loader: api.LoaderTS, Format: api.FormatCommonJS,
			Define: map[string]string{"import.meta.url": toJSON(address.String()), "import.meta.dirname": toJSON(filepath.Dir(file))},
		})
		if err := buildError(result.Errors); err != nil {
			return nil, err
		}
		compiled[file] = string(result.Code)
	}
	return compiled, nil
}

func buildError(messages []api.Message) error {
	if len(messages) == 0 {
		return nil
	}
	lines := api.FormatMessages(messages[:1], api.FormatMessagesOptions{Kind: api.ErrorMessage})
	return errors.New(strings.TrimSpace(lines[0]))
}
