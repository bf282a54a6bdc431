// Package adapter is the language server: a thin front that turns an editor's messages into calls of the
// workspace and the executor, and their changes and events into notifications. docs/protocol.md has the messages.
package adapter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery"
	"footlight/executor"
	"footlight/executor/continuous"
	"footlight/executor/objectmap/recorder"
	"footlight/executor/task"
	"footlight/results"
)

// Options are the parts that the server is a front for.
type Options struct {
	Version string
	// NewWorkspace adds the finders to the options that the editor decides.
	NewWorkspace func(discovery.Options) *discovery.Workspace
	// Executor stays its caller's to close.
	Executor *executor.Executor
	// Record records a user in a browser window.
	Record func(context.Context, *executor.Executor, recorder.Options) (recorder.Recording, error)
}

// ErrNoShutdown is how Serve ends when the protocol asks for exit status 1.
var ErrNoShutdown = errors.New("the editor sent exit before shutdown")

// server is one editor's connection. Handlers run one at a time, in the order of their messages,
// except those that the method table marks as slow.
type server struct {
	Options
	methods     map[string]method
	conn        jsonrpc2.Conn
	out         *outbox
	diagnostics *diagnostics
	board       *board
	archive     *archive
	buffers     *buffers
	painter     *painter
	// objectsDue has the names of objects checked again.
	objectsDue signal
	watches    watches
	commanded  commanded
	types      moduleTypes
	tasks      *task.Group
	// end makes Serve return.
	end func(error)

	phase phase
	// stopWatch is set while the command footlight.watch is on.
	stopWatch context.CancelFunc
	// client and workspace are set once, by initialize, before any handler that uses them can run.
	client    client
	workspace *discovery.Workspace
	// trusted is set as soon as the user says so, while the workspace may take a while to catch up.
	trusted   atomic.Bool
	recording atomic.Bool
	// last is what footlight.runLast repeats.
	last atomic.Pointer[executor.Request]
}

// Serve speaks to one editor until it exits, closes the stream or dies, or ctx ends.
// It returns when the runs under way have ended, and closes the stream.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	s := &server{Options: options, tasks: task.NewGroup(ctx), archive: newArchive(), buffers: newBuffers()}
	s.painter, s.objectsDue = &painter{due: newSignal()}, newSignal()
	s.board = newBoard(s.painter.due.raise)
	s.watches.loops, s.commanded.cancels = map[*continuous.Loop]bool{}, map[string]context.CancelFunc{}
	s.end = func(err error) {
		select {
		case ended <- err:
		default:
		}
	}

	s.conn = jsonrpc2.NewConn(newFrames(stream, s.end), jsonrpc2.WithCodec(codec{}))
	s.methods = s.methodTable()
	s.out = newOutbox(s.conn, s.wire)
	s.diagnostics = newDiagnostics(s.out)
	// Closing standard input or output does not interrupt a call that is blocked on it,
	// so the reader and the writer are told to stop and not waited for.
	go s.out.deliver(ctx, s.end)
	s.conn.Go(ctx, s.handler())

	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
	}
	cancel()
	s.stop()
	_ = stream.Close() // The editor may have closed it first.
	return err
}

func (s *server) methodTable() map[string]method {
	return map[string]method{
		protocol.MethodInitialize:  request(s.initialize),
		protocol.MethodInitialized: notification(func(none) error { return nil }),
		protocol.MethodShutdown:    request(s.shutdown),
		protocol.MethodExit:        notification(s.exit),

		protocol.MethodTextDocumentDidOpen:                notification(s.didOpen),
		protocol.MethodTextDocumentDidChange:              notification(s.didChange),
		protocol.MethodTextDocumentDidClose:               notification(s.didClose),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification(s.didChangeFolders),

		protocol.MethodTextDocumentCodeLens:         slow(request(s.codeLenses)),
		protocol.MethodTextDocumentCodeAction:       slow(request(s.codeActions)),
		protocol.MethodTextDocumentInlayHint:        slow(request(s.inlayHints)),
		protocol.MethodTextDocumentCompletion:       slow(request(s.completion)),
		protocol.MethodTextDocumentHover:            slow(request(s.hover)),
		protocol.MethodTextDocumentDefinition:       slow(request(s.definition)),
		protocol.MethodWorkspaceExecuteCommand:      request(s.executeCommand),
		protocol.MethodWindowWorkDoneProgressCancel: notification(s.cancelProgress),

		methodTesters:      slow(request(s.testers)),
		methodTrust:        notification(s.trust),
		methodDiscover:     slow(request(s.discover)),
		methodBrowsers:     slow(request(s.browsers)),
		methodWarm:         notification(s.warm),
		methodRun:          slow(request(s.run)),
		methodWatch:        slow(request(s.watchRequest)),
		methodChanges:      slow(request(s.changes)),
		methodReview:       slow(request(s.review)),
		methodHistory:      slow(request(s.history)),
		methodRecordingURL: slow(request(s.recordingURL)),
	}
}

func (s *server) wire() results.Wire {
	return results.Wire{
		Folders: s.workspace.Folders(),
		URI:     func(path string) string { return uri.File(path).String() },
	}
}

// background does work that no request waits for, and shows the user its error.
func (s *server) background(doing string, work func(context.Context) error) {
	s.tasks.Start(func(ctx context.Context) {
		if err := work(ctx); err != nil && ctx.Err() == nil {
			s.show(protocol.MessageTypeError, fmt.Sprintf("%s: %v", doing, err))
		}
	})
}

func (s *server) show(kind protocol.MessageType, text string) {
	s.out.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: validText(text)})
}

func (s *server) log(text string) {
	s.out.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: validText(text)})
}
