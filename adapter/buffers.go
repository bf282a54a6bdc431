package adapter

import (
	"maps"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/uri"

	"footlight/discovery/bounded"
)

// buffers are the files that the editor has open.
type buffers struct {
	mu        sync.Mutex
	open      map[uri.URI]*buffer
	bookmarks map[*bookmark]bool
}

// buffer keeps its address from the opening of a file to its closing. Its fields are read under the lock.
type buffer struct {
	text    string
	version int32
}

// bookmark is a place in a file that moves with the text around it.
type bookmark struct {
	document uri.URI
	text     string
	offset   int
	edited   signal
}

func newBuffers() *buffers {
	return &buffers{open: map[uri.URI]*buffer{}, bookmarks: map[*bookmark]bool{}}
}

func (b *buffers) set(u uri.URI, text string, version int32) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open[u] == nil {
		b.open[u] = &buffer{}
	}
	*b.open[u] = buffer{text, version}
	for mark := range b.bookmarks {
		if mark.document == u {
			mark.follow(text)
			mark.edited.raise()
		}
	}
}

func (b *buffers) close(u uri.URI) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.open, u)
}

func (b *buffers) get(u uri.URI) (buffer, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if open := b.open[u]; open != nil {
		return *open, true
	}
	return buffer{}, false
}

func (b *buffers) all() map[uri.URI]*buffer {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.open)
}

// read returns a file as the editor has it, or would show it. One that is not open has no version.
func (b *buffers) read(u uri.URI) (text string, version *int32, err error) {
	if open, ok := b.get(u); ok {
		return open.text, &open.version, nil
	}
	content, err := bounded.ReadFile(u.FsPath())
	return strings.TrimPrefix(string(content), "\ufeff"), nil, err
}

// bookmark follows an offset of a text through each edit, until it is dropped.
func (b *buffers) bookmark(u uri.URI, text string, offset int) (mark *bookmark, drop func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	mark = &bookmark{u, text, offset, newSignal()}
	b.bookmarks[mark] = true
	return mark, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.bookmarks, mark)
	}
}

// find returns a bookmark's offset in a text of its file.
func (b *buffers) find(mark *bookmark, text string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	mark.follow(text)
	return mark.offset
}

// follow works out what was edited, since editors send whole texts. What is typed at the bookmark comes before it.
func (m *bookmark) follow(text string) {
	moved := m.offset
	for _, edit := range udiff.Strings(m.text, text) {
		if edit.Start <= m.offset {
			moved += len(edit.New) - (min(edit.End, m.offset) - edit.Start)
		}
	}
	m.text, m.offset = text, moved
}
