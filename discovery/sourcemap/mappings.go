package sourcemap

import (
	"cmp"
	"slices"
	"strings"
)

// segment maps a generated line, from one column up to the next segment's. All numbers count from 0.
type segment struct {
	generated int32
	// source is negative where the code has no original.
	source, line, column int32
}

const (
	digits       = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	digitBits    = 5
	continuation = 1 << digitBits
)

// decode returns each generated line's segments in column order. Each number is relative to the one before it,
// so the result ends at the first line that is malformed.
func decode(mappings string) [][]segment {
	var lines [][]segment
	var last segment
	all := make([]segment, 0, strings.Count(mappings, ","))
	for line := range strings.SplitSeq(mappings, ";") {
		first := len(all)
		last.generated = 0
		for text := range strings.SplitSeq(line, ",") {
			deltas, count := numbers(text)
			last = segment{last.generated + deltas[0], last.source + deltas[1], last.line + deltas[2], last.column + deltas[3]}
			switch {
			case text == "":
			case count == 1:
				all = append(all, segment{generated: last.generated, source: -1})
			case count >= 4 && min(last.generated, last.line, last.column) >= 0:
				all = append(all, last)
			default:
				return lines
			}
		}
		slices.SortStableFunc(all[first:], func(a, b segment) int { return cmp.Compare(a.generated, b.generated) })
		lines = append(lines, all[first:])
	}
	return lines
}

// numbers decodes the variable-length numbers of one segment. Their count is 0 if the text is malformed.
func numbers(text string) (values [5]int32, count int) {
	value, shift := int64(0), 0
	for i := range len(text) {
		digit := strings.IndexByte(digits, text[i])
		if digit < 0 || shift > 32 || count == len(values) {
			return values, 0
		}
		value |= int64(digit&^continuation) << shift
		if digit&continuation != 0 {
			shift += digitBits
			continue
		}
		if values[count] = int32(value >> 1); value&1 != 0 {
			values[count] = -values[count]
		}
		value, shift, count = 0, 0, count+1
	}
	if shift > 0 {
		return values, 0
	}
	return values, count
}
