package adapter

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"footlight/discovery"
	"footlight/discovery/tree"
)

// phase is where the connection is in the protocol's lifecycle.
type phase int

const (
	uninitialized phase = iota
	serving
	shutDown
)

// refuse returns the error for a method that is out of order.
func (p phase) refuse(method string) error {
	switch {
	case method == protocol.MethodExit:
		return nil
	case p == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down: only exit may follow")
	case p == uninitialized && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case p == serving && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	}
	return nil
}

func (s *server) initialize(ctx context.Context, params protocol.InitializeParams) (any, error) {
	trusted := string(member(params.InitializationOptions, "trusted")) == "true"
	s.trusted.Store(trusted)
	s.workspace = s.NewWorkspace(discovery.Options{
		Folders: initialFolders(params),
		Trusted: trusted,
		Lister:  s.Executor,
		Notify:  func(text string) { s.show(protocol.MessageTypeWarning, text) },
	})
	s.out.holdUntil(replied(ctx))
	s.client = clientOf(params.Capabilities)
	s.follow()
	if params.ProcessID != nil {
		s.endWith(int(*params.ProcessID))
	}
	s.phase = serving

	result := &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "footlight", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindFull),
			},
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported:           new(true),
				ChangeNotifications: protocol.Boolean(true),
			}},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{`"`, "'", "`"}},
			HoverProvider:          protocol.Boolean(true),
			DefinitionProvider:     protocol.Boolean(true),
			CodeActionProvider:     protocol.Boolean(true),
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{commandRecord}},
			Experimental:           protocol.LSPAny(`{"footlight":{}}`),
		},
	}
	if can := &result.Capabilities; !s.client.explorer {
		can.CodeLensProvider = &protocol.CodeLensOptions{}
		can.InlayHintProvider = protocol.Boolean(true)
		can.ExecuteCommandProvider.Commands = s.commandNames()
	}
	return result, nil
}

// member returns one member of a value that the protocol leaves free. Anything but an object has none:
// Lua editors send an empty table as an array.
func member(value protocol.LSPAny, name string) json.RawMessage {
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil {
		return nil
	}
	return object[name]
}

// follow starts watching the workspace, and passes on what changes in it.
func (s *server) follow() {
	s.types.due = newSignal()
	s.workspace.Tree().Observe(func(change tree.Change) {
		if slices.ContainsFunc(change.Upsert, func(node tree.Node) bool { return node.Unit != nil }) {
			s.types.due.raise()
			s.objectsDue.raise()
		}
		s.diagnostics.dropRemoved(change.Remove)
		s.painter.due.raise()
		if s.client.explorer {
			s.out.treeChanged(change)
		}
	})
	s.workspace.OnSaved(s.saved)
	s.background("Watching the workspace", s.workspace.Watch)
	s.background("Restoring the last results", s.ready)
	s.tasks.Start(s.afterRuns)
	s.tasks.Start(s.keepTypes)
	s.tasks.Start(s.checkObjects)
	if !s.client.explorer {
		s.tasks.Start(s.paint)
	}
}

// parentPoll is how long the server may outlive an editor that died while another process held its pipes open.
const parentPoll = time.Second

// endWith ends the server when the editor's process is gone.
func (s *server) endWith(pid int) {
	if pid <= 0 || !alive(pid) {
		return // The editor is on another machine, or outside the server's container.
	}
	s.tasks.Start(func(ctx context.Context) {
		for alive(pid) {
			select {
			case <-time.After(parentPoll):
			case <-ctx.Done():
				return
			}
		}
		s.end(nil)
	})
}

func (s *server) shutdown(context.Context, none) (any, error) {
	s.phase = shutDown
	s.stop()
	return nil, nil
}

// stop ends all work, and saves what has come of it.
func (s *server) stop() {
	s.tasks.Stop()
	if err := s.archive.save(); err != nil {
		s.log(err.Error())
	}
}

func (s *server) exit(none) error {
	if s.phase == shutDown {
		s.end(nil)
	} else {
		s.end(ErrNoShutdown)
	}
	return nil
}
