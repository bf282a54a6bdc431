package adapter

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// maxMessage is above the largest file that editors send to a server, which is 50 MB in VS Code.
const maxMessage = 64 << 20

// frames is the library's stream with a reader that answers a bad frame and goes on.
// The library's own ends the connection there, and allocates up to 1 GiB on a header's word.
type frames struct {
	jsonrpc2.Stream
	in *bufio.Reader
	// closed is told when the input ends. The connection would only say so once every run was over.
	closed func(error)
}

func newFrames(stream io.ReadWriteCloser, closed func(error)) *frames {
	return &frames{Stream: jsonrpc2.NewStream(stream), in: bufio.NewReader(stream), closed: closed}
}

// Read returns the next message that is well formed.
func (f *frames) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := f.next(ctx)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			f.closed(nil)
		case err != nil:
			f.closed(fmt.Errorf("talking to the editor: %w", err))
		case message == nil:
			continue
		}
		return message, size, err
	}
}

// next reads one frame. It returns no message for one that it has refused.
func (f *frames) next(ctx context.Context) (jsonrpc2.Message, int64, error) {
	size, err := f.header()
	if err != nil {
		return nil, 0, err
	}
	if size < 0 {
		return nil, 0, f.refuse(ctx, jsonrpc2.ID{}, jsonrpc2.NewError(jsonrpc2.ParseError, "the header has no valid Content-Length"))
	}
	if size > maxMessage {
		tooLarge := jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "a message of %d bytes is over the limit of %d MiB", size, maxMessage>>20)
		if err := f.refuse(ctx, jsonrpc2.ID{}, tooLarge); err != nil {
			return nil, 0, err
		}
		_, err := io.CopyN(io.Discard, f.in, size)
		return nil, 0, err
	}

	body := make([]byte, size)
	if _, err := io.ReadFull(f.in, body); err != nil {
		return nil, 0, err
	}
	message, err := jsonrpc2.DecodeMessage(body)
	if err != nil {
		id, refusal := diagnose(body)
		return nil, 0, f.refuse(ctx, id, refusal)
	}
	return message, size, nil
}

// header reads up to an empty line and returns the Content-Length, or a negative number if there is none.
// The field may start anywhere in a line, since it follows directly on the remains of a badly framed body.
func (f *frames) header() (int64, error) {
	size := int64(-1)
	for {
		line, err := f.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		if err == nil && len(bytes.TrimSpace(line)) == 0 {
			return size, nil
		}
		if _, value, found := strings.Cut(strings.ToLower(string(line)), "content-length:"); found {
			if size, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil {
				size = -1
			}
		}
	}
}

func (f *frames) refuse(ctx context.Context, id jsonrpc2.ID, refusal error) error {
	_, err := f.Write(ctx, jsonrpc2.NewResponse(id, nil, refusal))
	return err
}

// diagnose says what is wrong with a body, and finds its id if it can, so that its sender stops waiting.
func diagnose(body []byte) (jsonrpc2.ID, error) {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return jsonrpc2.ID{}, jsonrpc2.Errorf(jsonrpc2.ParseError, "the message is not JSON: %v", err)
	}
	var id jsonrpc2.ID
	object, _ := value.(map[string]any)
	switch given := object["id"].(type) {
	case float64:
		id = jsonrpc2.NewNumberID(int64(given))
	case string:
		id = jsonrpc2.NewStringID(given)
	}
	return id, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the message is not one JSON-RPC 2.0 request, notification or response")
}

// codec writes the protocol's types with its own encoder, and the extension's with the one that `--json` uses.
type codec struct{}

// extension marks a value as part of a footlight/ message.
type extension struct{ value any }

func (codec) Marshal(v any) ([]byte, error) {
	if e, ok := v.(extension); ok {
		return json.Marshal(e.value)
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error {
	return protocol.Unmarshal(data, v)
}

// validText makes text from files and programs fit for the protocol's encoder, which refuses invalid UTF-8.
func validText(text string) string {
	return strings.ToValidUTF8(text, "\uFFFD")
}
