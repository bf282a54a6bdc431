// Package filebridge gives a program in a page the file calls of Node's fs module, on real files within roots.
package filebridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"github.com/coder/websocket"

	"footlight/executor/host"
)

// maxTransfer is the most that one read or write carries. The page splits larger ones.
const maxTransfer = 8 << 20

// Bridge is one program's view of the file system: its working folder and its open files.
//
// A call is a WebSocket message, or the body of a POST where the page has to block on it: a line of JSON,
// then any bytes. Its reply has the same form.
type Bridge struct {
	roots   *host.Roots
	stdin   io.Reader
	observe Observer

	mu     sync.Mutex
	dir    string
	files  map[int]*os.File
	lastFD int
	closed bool
}

// Observer is told of each path before the page uses it, and of the refusal if it may not.
type Observer func(path string, access host.Access, refusal error)

// New opens a bridge in a working folder. Stdin may be nil.
func New(roots *host.Roots, dir string, stdin io.Reader, observe Observer) *Bridge {
	const lastStandardFD = 2
	if stdin == nil {
		stdin = bytes.NewReader(nil)
	}
	return &Bridge{roots: roots, dir: dir, stdin: stdin, observe: observe, files: map[int]*os.File{}, lastFD: lastStandardFD}
}

// Close closes the files that the program left open, and refuses later calls.
func (b *Bridge) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	for _, file := range b.files {
		_ = file.Close() // the program that might have cared is gone
	}
}

type request struct {
	ID   int    `json:"id"`
	Call string `json:"call"`
	// Paths and Numbers are the call's arguments of each type, in Node's order. A null position is nil.
	Paths   []string   `json:"paths"`
	Numbers []*float64 `json:"numbers"`
	data    []byte
}

type reply struct {
	ID    int    `json:"id"`
	Code  string `json:"code,omitempty"`
	Value any    `json:"value,omitempty"`
}

func (b *Bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		b.serveSocket(w, r)
		return
	}
	message, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxTransfer))
	if err != nil {
		return
	}
	if call, err := parse(message); err == nil {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(b.answer(call)) // a page that has gone needs no answer
	}
}

func (b *Bridge) serveSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // the page has gone
	socket.SetReadLimit(2 * maxTransfer)
	// Without a cancellable context the library starts no timer for each message; the page's end closes the socket.
	ctx := context.WithoutCancel(r.Context())
	for {
		_, message, err := socket.Read(ctx)
		if err != nil {
			return
		}
		call, err := parse(message)
		if err != nil {
			return
		}
		respond := func() { _ = socket.Write(ctx, websocket.MessageBinary, b.answer(call)) } // Read sees a broken socket too
		if call.readsStdin() {
			go respond() // it may wait for a person; it ends with their input
		} else {
			respond()
		}
	}
}

func parse(message []byte) (*request, error) {
	header, data, _ := bytes.Cut(message, []byte("\n"))
	call := &request{data: data}
	return call, json.Unmarshal(header, call)
}

func (b *Bridge) answer(call *request) []byte {
	value, err := b.perform(call)
	data, isData := value.([]byte)
	response := reply{ID: call.ID, Value: value}
	if isData {
		response.Value = nil
	}
	if err != nil {
		response = reply{ID: call.ID, Code: errorCode(err)}
	}
	if refusal, ok := errors.AsType[*host.Refusal](err); ok {
		b.observe(refusal.Path, host.Look, refusal)
	}
	header, _ := json.Marshal(response) // numbers and strings always marshal
	return append(append(header, '\n'), data...)
}

// path returns a call's path argument, made absolute but not cleaned, if the page may have that access to it.
func (b *Bridge) path(call *request, index int, access host.Access, follow bool) (string, error) {
	if index >= len(call.Paths) {
		return "", os.ErrInvalid
	}
	name := filepath.FromSlash(call.Paths[index])
	if name == filepath.FromSlash("/dev/null") {
		name = os.DevNull
	} else if !filepath.IsAbs(name) {
		name = b.dir + string(filepath.Separator) + name
	}
	err := b.roots.Check(name, access, follow)
	if err == nil {
		b.observe(filepath.Clean(name), access, nil)
	}
	return name, err
}

func (r *request) number(index int) int64 {
	if index >= len(r.Numbers) || r.Numbers[index] == nil {
		return -1
	}
	return int64(*r.Numbers[index])
}

func (r *request) readsStdin() bool {
	return r.Call == "read" && r.number(0) == 0
}
