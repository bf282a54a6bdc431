package main

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

func testerRows() []row {
	return []row{{"js-tester", inScriptProjects(0, testerCalls)}}
}

var (
	//go:embed peers/tester.mjs
	sumsTester string
	//go:embed peers/vitest-command.mjs
	vitestCommandConfig string
)

// timedCalls follows a definition of connect. The page's own clock leaves out each tool's start, and its first call.
const timedCalls = `
it("calls", async () => {
  const next = await connect();
  await next({ n: 0 });
  const start = performance.now();
  let n = 0;
  for (let i = 0; i < 1000; i++) [n] = await next({ n });
  console.log("the calls took " + (performance.now() - start) + "ms");
  if (n !== 1000) throw new Error("counted to " + n);
});
`

var callsTook = regexp.MustCompile(`the calls took ([\d.]+ms)`)

func testerCalls(ctx context.Context, s scriptSetting) (figures, error) {
	for path, text := range map[string]string{
		filepath.Join(s.plain, "footlight.json"): `{"testers": [{"command": ["node", "tester.mjs"]}], "frameworkOptions": {"timeout": 120000}}`,
		filepath.Join(s.plain, "tester.mjs"):     sumsTester,
		filepath.Join(s.plain, "test", "calls.test.ts"): `import { tester } from "footlight";
			const connect = async () => (await tester("Sums")).Next;` + timedCalls,
		filepath.Join(s.vitestDir, "base.mjs"):          vitestConfig,
		filepath.Join(s.vitestDir, "vitest.config.mjs"): vitestCommandConfig,
		filepath.Join(s.vitestDir, "test", "calls.test.ts"): `import { commands } from "vitest/browser";
			const connect = async () => commands.next;` + timedCalls,
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return figures{}, err
		}
	}
	return race{
		work: "1,000 calls from the page in turn: a tester's action, or a Vitest command", target: 2, check: exactly(counts{"passed": 1}),
		footlight: s.timedByPage("Footlight", s.plain, endCounts, s.footlight, "run", "--json"),
		peers:     []contender{s.timedByPage(vitestName, s.vitestDir, summaryCounts, "node", "node_modules/.bin/vitest", "run")},
	}.measure(ctx, s.rounds)
}

// timedByPage is a program whose time is the one that its test prints.
func (l *lab) timedByPage(name, dir string, read func(stdout []byte) counts, command ...string) contender {
	return contender{name, func(ctx context.Context) (sample, error) {
		var printed [][]byte
		s, err := l.program(name, dir, func(stdout []byte) counts {
			printed = callsTook.FindSubmatch(stdout)
			return read(stdout)
		}, command...).run(ctx)
		if err != nil {
			return s, err
		}
		if printed == nil {
			return s, errors.New("its test printed no time")
		}
		s.took, err = time.ParseDuration(string(printed[1]))
		return s, err
	}}
}
