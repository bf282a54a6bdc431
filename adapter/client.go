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
	// refreshes are the requests that have it ask for its lenses or hints again.
	refreshes []string
}

func clientOf(can protocol.ClientCapabilities) client {
	c := client{explorer: declares(can, "footlight"), signs: declares(can, "footlightSigns")}
	c.progress = can.Window != nil && isSet(can.Window.WorkDoneProgress)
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
	replied := make(chan error, 1)
	// A write to an editor that has stopped reading ends only with the stream, which shutting down must not wait for.
	go func() {
		s.out.flush()
		_, err := s.conn.Call(ctx, method, params, nil)
		replied <- err
	}()
	select {
	case err := <-replied:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func declares(can protocol.ClientCapabilities, name string) bool {
	declared := string(member(can.Experimental, name))
	return declared != "" && declared != "null" && declared != "false"
}

func isSet(flag *bool) bool {
	return flag != nil && *flag
}
