package main

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	karmaSummary = regexp.MustCompile(`Executed (\d+) of \d+(?: \((\d+) FAILED\))?(?: \(skipped (\d+)\))?`)
	// tallyLine is web-test-runner's and Vitest's.
	tallyLine    = regexp.MustCompile(`(?m)(?:test files \||^ +Tests) .*\d+ (?:passed|failed).*`)
	tally        = regexp.MustCompile(`(\d+) (passed|failed|skipped|todo)`)
	terminalCode = regexp.MustCompile(`\x1b\[[\d;]*[A-Za-z]`)
)

// summaryCounts reads the last summary that Karma, web-test-runner or Vitest printed.
func summaryCounts(stdout []byte) counts {
	text := terminalCode.ReplaceAllString(string(stdout), "")
	verdicts := counts{}
	if all := karmaSummary.FindAllStringSubmatch(text, -1); all != nil {
		last := all[len(all)-1]
		verdicts = counts{"passed": number(last[1]) - number(last[2]), "failed": number(last[2]), "skipped": number(last[3])}
	} else if all := tallyLine.FindAllString(text, -1); all != nil {
		for _, match := range tally.FindAllStringSubmatch(all[len(all)-1], -1) {
			verdicts[strings.Replace(match[2], "todo", "notImplemented", 1)] = number(match[1])
		}
	}
	return verdicts.withoutZeros()
}

// number is 0 for a part that a summary left out.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
