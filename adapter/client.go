package adapter

import (
	"context"

	"go.lsp.dev/protocol"
)

// client is what the editor has said that it can do.
type client struct {
	// explorer draws tests and results itself, and signs draws footlight/marks.
	explorer, signs bool
	progress        bool
	// versionedEdits is set if it refuses an edit for a text that has changed since.
	versionedEdits bool
	// refreshes are the requests that have it ask for its lenses or hints again.
	refreshes []string
}

func clientOf(can protocol.ClientCapabilities) client {
	c := client{explorer: declares(can, "footlight"), signs: declares(can, "footlightSigns")}
	c.progress = can.Window != nil && isSet(can.Window.WorkDoneProgress)
	c.versionedEdits = can.Workspace != nil && can.Workspace.WorkspaceEdit != nil && isSet(can.Workspace.WorkspaceEdit.DocumentChanges)
	if w := can.Workspace; w != nil && !c.explorer {
		if w.CodeLens != nil && isSet(w.CodeLens.RefreshSupport) {
			c.refreshes = append(c.refreshes, protocol.MethodWorkspaceCodeLensRefresh)
		}
		if w.InlayHint != nil && isSet(w.InlayHint.RefreshSupport) {
			c.refreshes = append(c.refreshes, protocol.MethodWorkspaceInlayHintRefresh)
		}
	}
	return c
}

// call sends the editor a request, after all that it has been told so far, and waits for the reply.
func (s *server) call(ctx context.Context, method string, params any) error {
	_, err := ask[any](ctx, s, method, params)
	return err
}

// ask is call for a request whose result matters.
func ask[Result any](ctx context.Context, s *server, method string, params any) (Result, error) {
	var result, none Result
	replied := make(chan error, 1)
	// A write to an editor that has stopped reading ends only with the stream, which shutting down must not wait for.
	go func() {
		s.out.flush()
		_, err := s.conn.Call(ctx, method, params, &result)
		replied <- err
	}()
	select {
	case err := <-replied:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func declares(can protocol.ClientCapabilities, name string) bool {
	declared := string(member(can.Experimental, name))
	return declared != "" && declared != "null" && declared != "false"
}

func isSet(flag *bool) bool {
	return flag != nil && *flag
}
