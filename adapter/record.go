package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery/script/jstests"
	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recorder"
	"footlight/results/report"
)

const methodRecordingURL = "footlight/recordingUrl"

// editPatience is how long an editor that has refused an edit has to send the newer text that it refused it for.
const editPatience = time.Second

// pageVariable is the name that recorded statements give their page, if it is free.
const pageVariable = "page"

var errNoSite = errors.New("put the cursor in the body of a JavaScript or TypeScript test")

type recordingURLResult struct {
	URL string `json:"url"`
}

// cursor is a position at which statements can be written.
type cursor struct {
	*jstests.Site
	text   string
	offset int
}

func (s *server) cursorAt(document uri.URI, at protocol.Position) (cursor, error) {
	path, ok := filePath(document)
	if !ok || !jstests.IsScript(path) {
		return cursor{}, errNoSite
	}
	text, _, err := s.buffers.read(document)
	if err != nil {
		return cursor{}, err
	}
	c := cursor{text: text, offset: newLines(text).offset(at)}
	if c.Site, ok = jstests.ReadDraft(path, text).Site(c.offset); !ok {
		return cursor{}, errNoSite
	}
	return c, nil
}

func (s *server) recordingURL(_ context.Context, params protocol.TextDocumentPositionParams) (any, error) {
	at, err := s.cursorAt(params.TextDocument.URI, params.Position)
	if err != nil {
		return nil, err
	}
	return extension{recordingURLResult{validText(at.URL)}}, nil
}

func (s *server) recordActions(document uri.URI, position protocol.Position) []protocol.Command {
	at, err := s.cursorAt(document, position)
	if err != nil || s.recording.Load() {
		return nil
	}
	title := "Record at cursor"
	if at.URL != "" {
		title += ": " + oneLine(at.URL)
	}
	return []protocol.Command{command[any](title, commandRecord, document.String(), position.Line, position.Character, at.URL)}
}

func (s *server) record(args arguments) error {
	var spelled, url string
	var position protocol.Position
	if err := args.read("a URI, a line, a column and a URL", &spelled, &position.Line, &position.Character, &url); err != nil {
		return err
	}
	document, err := parseFileURI(spelled)
	if err != nil {
		return err
	}
	// The place is taken before the editor's next message, which may be an edit.
	at, err := s.cursorAt(document, position)
	if err != nil {
		return err
	}
	if url = cmp.Or(url, at.URL); url == "" {
		return errors.New(`name the page to record in the file first, as in ui.open("http://localhost:3000")`)
	}
	if !s.recording.CompareAndSwap(false, true) {
		return errors.New("a recording is under way; close its window first")
	}
	mark, drop := s.buffers.bookmark(document, at.text, at.offset)
	s.commanded.start(s.tasks, func(ctx context.Context, token string) {
		summary, err := s.recordAt(ctx, token, mark, url)
		drop()
		s.recording.Store(false)
		if err != nil {
			s.show(protocol.MessageTypeError, "Recording: "+report.Printable(err.Error()))
		} else {
			s.show(protocol.MessageTypeInfo, summary)
		}
	})
	return nil
}

// recordAt records until the user stops or the context ends, and in both cases inserts what it has.
func (s *server) recordAt(ctx context.Context, token string, mark *bookmark, url string) (summary string, err error) {
	recording, err := s.recordSteps(ctx, token, mark.document, url)
	switch {
	case ctx.Err() != nil && len(recording.Steps) == 0:
		return "Cancelled the recording.", nil
	case err != nil && len(recording.Steps) == 0:
		return "", err
	}
	if refusal := s.insert(s.tasks.Context(), mark, recording); refusal != nil {
		return "", errors.Join(err, rescue(recording, refusal))
	}
	return fmt.Sprintf("Recorded. Steps: %d. New objects: %d.", len(recording.Steps), len(recording.Added)), err
}

func (s *server) recordSteps(ctx context.Context, token string, document uri.URI, url string) (recorder.Recording, error) {
	if err := s.askTrust(ctx); err != nil {
		return recorder.Recording{}, err
	}
	if err := s.ready(ctx); err != nil {
		return recorder.Recording{}, err
	}
	var status atomic.Pointer[string]
	moved := newSignal()
	tell := func(text string) {
		status.Store(&text)
		moved.raise()
	}
	tell("opening the page")
	defer s.beginProgress(token, meter{title: "Recording", moved: moved, report: func() protocol.WorkDoneProgressReport {
		return protocol.WorkDoneProgressReport{Kind: "report", Message: status.Load()}
	}})()

	path, _ := s.pathOf(document)
	owner, _ := s.projectOf(path)
	return s.Record(ctx, s.Executor, recorder.Options{
		URL: url, Project: owner, MapPath: objectmap.Locate(path, owner.Dir),
		OnStart: func() { tell("close the browser's window to finish") },
		// A step's text is the page's, which an editor might take for a link.
		OnStep: func(number int, _ recorder.Step) { tell(fmt.Sprintf("step %d", number)) },
		Notify: func(text string) { s.show(protocol.MessageTypeWarning, report.Printable(text)) },
	})
}

// askTrust puts the question itself to an editor that has no notion of trust.
func (s *server) askTrust(ctx context.Context) error {
	switch {
	case s.trusted.Load():
		return nil
	case s.client.explorer:
		return errUntrusted
	}
	trust := protocol.MessageActionItem{Title: "Trust"}
	answer, err := ask[*protocol.MessageActionItem](ctx, s, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
		Type: protocol.MessageTypeWarning, Message: "Recording runs this folder's code, and writes its object map. Trust the folder?",
		Actions: []protocol.MessageActionItem{trust, {Title: "Cancel"}},
	})
	if err != nil || answer == nil || answer.Title != trust.Title {
		return cmp.Or(ctx.Err(), fmt.Errorf("%w; running a test trusts it", errUntrusted))
	}
	s.trusted.Store(true)
	return nil
}

// insert has the editor write a recording at a bookmark. It tries again for as long as the user's typing is in the way.
func (s *server) insert(ctx context.Context, mark *bookmark, recording recorder.Recording) error {
	for {
		text, version, err := s.buffers.read(mark.document)
		if err != nil {
			return err
		}
		site, ok := jstests.ReadDraft(mark.document.FsPath(), text).Site(s.buffers.find(mark, text))
		if !ok {
			return errors.New("the test is gone")
		}
		edits := site.Insert(recording.Statements("", site.FreeName(pageVariable)), recording.Imports())
		reply, err := ask[protocol.ApplyWorkspaceEditResult](ctx, s, protocol.MethodWorkspaceApplyEdit, &protocol.ApplyWorkspaceEditParams{
			Label: new("Record at Cursor"), Edit: s.workspaceEdit(mark.document, version, newLines(text), edits),
		})
		if err != nil || reply.Applied {
			return err
		}
		select {
		case <-mark.edited:
		case <-time.After(editPatience):
			return errors.New("the editor refused the edit")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *server) workspaceEdit(document uri.URI, version *int32, text lines, edits []jstests.Edit) protocol.WorkspaceEdit {
	var plain []protocol.TextEdit
	versioned := &protocol.TextDocumentEdit{}
	versioned.TextDocument.URI, versioned.TextDocument.Version = document, version
	for _, e := range edits {
		edit := protocol.TextEdit{Range: text.span(e.Start, e.End), NewText: e.Text}
		plain, versioned.Edits = append(plain, edit), append(versioned.Edits, &edit)
	}
	if s.client.versionedEdits {
		return protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{versioned}}
	}
	return protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{document: plain}}
}

// rescue keeps in a file of its own a recording that could not be inserted, and returns the error that says so.
func rescue(recording recorder.Recording, cause error) error {
	dir, err := os.MkdirTemp("", "recording-")
	path := filepath.Join(dir, "statements.js")
	if err == nil {
		err = os.WriteFile(path, []byte(recording.Statements("", pageVariable)), 0o600)
	}
	if err != nil {
		return errors.Join(cause, err)
	}
	return fmt.Errorf("%w, so the statements are in %s", cause, path)
}
