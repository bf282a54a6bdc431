package adapter

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery/tree"
	"footlight/results"
)

const (
	methodTrust    = "footlight/trust"
	methodDiscover = "footlight/discover"
	methodTree     = "footlight/tree"
)

type discoverResult struct {
	Nodes []results.WireNode `json:"nodes"`
}

// ready returns when the tree has taken in all that the editor has said so far, and the last results are back.
func (s *server) ready(ctx context.Context) error {
	if s.trusted.Load() && !s.workspace.Trusted() {
		defer s.types.due.raise()
		if err := s.workspace.Trust(ctx); err != nil {
			return err
		}
	}
	folders, trusted := s.workspace.Folders(), s.workspace.Trusted()
	if err := s.workspace.Ready(ctx); err != nil {
		return err
	}
	s.restore(folders, trusted)
	return nil
}

func (s *server) discover(ctx context.Context, _ none) (any, error) {
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	s.out.flush()
	// A change that overtook the reply would be undone by it.
	s.out.holdUntil(replied(ctx))
	return extension{discoverResult{wireNodes(s.wire(), s.workspace.Tree().Below(tree.Root))}}, nil
}

func (s *server) trust(none) error {
	s.trusted.Store(true)
	s.background("Listing the trusted workspace", s.ready)
	return nil
}

func (s *server) didOpen(params protocol.DidOpenTextDocumentParams) error {
	if path, ok := filePath(params.TextDocument.URI); ok {
		s.workspace.SetBuffer(path, []byte(params.TextDocument.Text))
		s.buffers.set(params.TextDocument.URI, params.TextDocument.Text, params.TextDocument.Version)
		s.painter.due.raise()
		s.objectsDue.raise()
	}
	return nil
}

func (s *server) didChange(params protocol.DidChangeTextDocumentParams) error {
	path, ok := filePath(params.TextDocument.URI)
	if !ok || len(params.ContentChanges) == 0 {
		return nil
	}
	whole, ok := params.ContentChanges[len(params.ContentChanges)-1].(*protocol.TextDocumentContentChangeWholeDocument)
	if !ok {
		s.workspace.CloseBuffer(path)
		s.buffers.close(params.TextDocument.URI)
		return errors.New("the server asks for whole documents and was sent a range; it follows the saved file instead")
	}
	s.workspace.SetBuffer(path, []byte(whole.Text))
	s.buffers.set(params.TextDocument.URI, whole.Text, params.TextDocument.Version)
	s.objectsDue.raise()
	return nil
}

func (s *server) didClose(params protocol.DidCloseTextDocumentParams) error {
	if path, ok := filePath(params.TextDocument.URI); ok {
		s.workspace.CloseBuffer(path)
		s.buffers.close(params.TextDocument.URI)
		s.objectsDue.raise()
	}
	return nil
}

func (s *server) didChangeFolders(params protocol.DidChangeWorkspaceFoldersParams) error {
	removed := addFolders(nil, params.Event.Removed)
	kept := slices.DeleteFunc(s.workspace.Folders(), func(path string) bool {
		return slices.Contains(removed, path)
	})
	s.workspace.SetFolders(addFolders(kept, params.Event.Added))
	s.background("Restoring the last results", s.ready)
	return nil
}

func initialFolders(params protocol.InitializeParams) []string {
	folders, _ := params.WorkspaceFolders.Get()
	//nolint:staticcheck // Editors that know no workspace folders still send only this.
	if root := params.RootURI; len(folders) == 0 && root != nil {
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	return addFolders(nil, folders)
}

func addFolders(paths []string, folders []protocol.WorkspaceFolder) []string {
	for _, folder := range folders {
		if path, ok := filePath(folder.URI); ok && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// filePath reports false for what is not on disk, such as an untitled buffer or a file's version in git.
func filePath(u uri.URI) (string, bool) {
	if !u.IsFile() {
		return "", false
	}
	return filepath.Clean(u.FsPath()), true
}
