package report

import (
	"fmt"
	"slices"
	"strings"
)

// excerptBytes is how much of each end of a node's output is kept.
const excerptBytes = 32 << 10

// excerpt keeps the start and the end of a text of any length.
type excerpt struct {
	head, tail []byte
	size       int
}

func (x *excerpt) add(text string) {
	x.size += len(text)
	fits := min(len(text), excerptBytes-len(x.head))
	x.head = append(x.head, text[:fits]...)
	x.tail = append(x.tail, lastBytes(text[fits:])...)
	// Trimming only at twice the size copies each byte at most once more.
	if len(x.tail) > 2*excerptBytes {
		x.tail = slices.Clone(lastBytes(x.tail))
	}
}

func lastBytes[T string | []byte](text T) T {
	return text[max(0, len(text)-excerptBytes):]
}

func (x *excerpt) String() string {
	tail := lastBytes(x.tail)
	if omitted := x.size - len(x.head) - len(tail); omitted > 0 {
		return strings.ToValidUTF8(fmt.Sprintf("%s\n… %d bytes left out …\n%s", x.head, omitted, tail), "")
	}
	return string(x.head) + string(tail)
}

// shorten keeps at most limit lines, half from each end.
func shorten(lines []string, limit int) []string {
	if len(lines) <= limit+1 {
		return lines
	}
	return slices.Concat(lines[:limit/2], []string{"… lines left out …"}, lines[len(lines)-limit/2:])
}
