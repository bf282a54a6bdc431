package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	karmaVersion  = "6.4.4"
	runnerVersion = "1.0.1"
	vitestVersion = "5.1.2"
	mochaVersion  = "12.0.3"
	chaiVersion   = "6.3.0"

	karmaName  = "Karma " + karmaVersion
	runnerName = "web-test-runner " + runnerVersion
	vitestName = "Vitest " + vitestVersion

	// warmScript, in a peer's folder, keeps it running. It answers each line with "ran" and the counts.
	warmScript = "warm.mjs"
)

var (
	//go:embed peers/karma.cjs
	karmaConfig string
	//go:embed peers/karma-warm.mjs
	karmaWarm string
	//go:embed peers/web-test-runner.mjs
	runnerConfig string
	//go:embed peers/vitest.mjs
	vitestConfig string
	//go:embed peers/vitest-warm.mjs
	vitestWarm string
)

// installScriptPeers returns the node_modules folder that holds them all.
func installScriptPeers(ctx context.Context) (string, error) {
	packages := []string{
		"mocha@" + mochaVersion, "chai@" + chaiVersion,
		"karma@" + karmaVersion, "karma-mocha@2.0.1", "karma-chrome-launcher@3.2.0", "karma-esbuild@2.3.0", "esbuild@0.28.2",
		"@web/test-runner@" + runnerVersion, "@web/dev-server-esbuild@2.0.1",
		"vitest@" + vitestVersion, "@vitest/browser-playwright@" + vitestVersion, "playwright@1.66.1",
	}
	dir, err := peerDir("script-peers")
	if err != nil {
		return "", err
	}
	modules, marker, wanted := filepath.Join(dir, "node_modules"), filepath.Join(dir, ".specs"), strings.Join(packages, " ")
	if installed, err := os.ReadFile(marker); err == nil && string(installed) == wanted {
		return modules, nil
	}
	install := append([]string{"install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund"}, packages...)
	if err := setUp(ctx, nil, "npm", install...); err != nil {
		return "", err
	}
	return modules, os.WriteFile(marker, []byte(wanted), 0o644)
}

// The peers start straight from Node, without the time that npx would add.

func (s scriptSetting) karma() contender {
	return s.program(karmaName, s.karmaDir, summaryCounts, "node", "node_modules/.bin/karma", "start", "karma.conf.cjs")
}

func (s scriptSetting) webTestRunner(args ...string) contender {
	return s.program(runnerName, s.runnerDir, summaryCounts, append([]string{"node", "node_modules/.bin/web-test-runner"}, args...)...)
}

func (s scriptSetting) vitest(args ...string) contender {
	return s.program(vitestName, s.vitestDir, summaryCounts, append([]string{"node", "node_modules/.bin/vitest", "run"}, args...)...)
}

func (s scriptSetting) vitestList() contender {
	listed := func(stdout []byte) counts {
		var tests []struct{}
		if json.Unmarshal(stdout, &tests) != nil {
			return nil
		}
		return counts{"listed": len(tests)}
	}
	return s.program(vitestName, s.vitestDir, listed, "node", "node_modules/.bin/vitest", "list", "--json", "--staticParse", "--browser.enabled=false")
}

// keptWarm starts a peer as its editor extension would. The caller must call end.
func (l *lab) keptWarm(ctx context.Context, name, dir string) (peer contender, end func(), err error) {
	server, err := startResident(l.command(ctx, dir, "node", warmScript))
	if err != nil {
		return contender{}, nil, err
	}
	replies := bufio.NewScanner(server)
	return contender{name, func(context.Context) (sample, error) {
		start := time.Now()
		if _, err := fmt.Fprintln(server); err != nil {
			return sample{}, err
		}
		for replies.Scan() {
			if reply, ok := strings.CutPrefix(replies.Text(), "ran "); ok {
				took := time.Since(start)
				var verdicts counts
				err := json.Unmarshal([]byte(reply), &verdicts)
				return sample{took: took, verdicts: verdicts.withoutZeros()}, err
			}
		}
		return sample{}, errors.New("it ended before its tests did")
	}}, server.end, nil
}
