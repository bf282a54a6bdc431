package adapter

import (
	"bytes"
	"io"
	"testing"
)

// Whatever an editor sends, each read gives a message or ends the input, and a refusal is itself a frame.
func FuzzFrames(f *testing.F) {
	for _, seed := range []string{
		"Content-Length: 30\r\n\r\n" + `{"jsonrpc":"2.0","method":"a"}`,
		"Content-Length: 8\r\n\r\n" + `{"id":1}`,
		"Content-Length: 99999999999\r\n\r\n",
		"content-length: x\n\n{Content-Length: 0\r\n\r\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if refusals := readAllFrames(t, input); len(readAllFrames(t, refusals)) > 0 {
			t.Errorf("the refusals are not well formed: %q", refusals)
		}
	})
}

func readAllFrames(t *testing.T, input []byte) (refusals []byte) {
	var output bytes.Buffer
	closed := false
	stream := newFrames(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(bytes.NewReader(input)), &output}, func(error) { closed = true })
	for {
		message, _, err := stream.Read(t.Context())
		if (message == nil) != (err != nil) || closed != (err != nil) {
			t.Fatalf("%q gives %v and %v, with closed %v", input, message, err, closed)
		}
		if closed {
			return output.Bytes()
		}
	}
}
