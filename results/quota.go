package results

import (
	"fmt"
	"strings"
)

// Of one node's output, the start is passed on as it comes and the end is kept: it tells why a test died.
const (
	outputHeadLimit = 4 << 20
	outputTailLimit = 64 << 10
)

type outputQuota struct {
	passed int
	kept   []byte
	over   int
}

// admit returns the part of the text that is within the head.
func (q *outputQuota) admit(text string) string {
	room := min(len(text), outputHeadLimit-q.passed)
	q.passed += room
	if room == len(text) {
		return text
	}
	q.over += len(text) - room
	q.kept = append(q.kept, text[room:]...)
	if len(q.kept) > 2*outputTailLimit {
		q.kept = append([]byte(nil), q.kept[len(q.kept)-outputTailLimit:]...)
	}
	return strings.ToValidUTF8(text[:room], "")
}

// tail returns, once, the end of what admit held back.
func (q *outputQuota) tail() string {
	kept := q.kept[max(0, len(q.kept)-outputTailLimit):]
	text := strings.ToValidUTF8(string(kept), "")
	if cut := q.over - len(kept); cut > 0 {
		text = fmt.Sprintf("\n[output cut: %d bytes left out]\n%s", cut, text)
	}
	q.kept, q.over = nil, 0
	return text
}
