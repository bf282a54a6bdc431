package adapter

// The standard requests about the name of an object under the cursor.

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"footlight/discovery/script/jstests"
	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recognition"
)

// namedObject is a name under the cursor, and the map that should have it.
type namedObject struct {
	jstests.Literal
	uses    objectUses
	objects mapFile
	cursor  int
}

// objectAt returns nil for any other place, and if the map is broken, which is the map's own diagnostic.
func (s *server) objectAt(ctx context.Context, params protocol.TextDocumentPositionParams) (*namedObject, error) {
	uses, err := s.objectUses(ctx, params.TextDocument.URI)
	cursor := uses.offset(params.Position)
	for _, name := range uses.names {
		if name.Start <= cursor && cursor <= name.End {
			if m := s.readMap(uses.mapPath); m.err == nil {
				return &namedObject{name, uses, m, cursor}, nil
			}
		}
	}
	return nil, err
}

func (s *server) completion(ctx context.Context, params protocol.TextDocumentPositionParams) (any, error) {
	items := []protocol.CompletionItem{}
	at, err := s.objectAt(ctx, params)
	if at == nil {
		return items, err
	}
	end, closing := at.End, ""
	if !at.Whole {
		// The string may have swallowed the rest of the line.
		end = at.cursor
	}
	if !at.Closed {
		closing = string(at.Quote)
	}
	replaced := at.uses.span(at.Start, end)
	if replaced.Start.Line != replaced.End.Line {
		return items, nil
	}
	for _, name := range at.objects.Names() {
		object, _ := at.objects.Object(name)
		items = append(items, protocol.CompletionItem{
			Label:         oneLine(name),
			Kind:          protocol.CompletionItemKindValue,
			Detail:        protocol.NewOptional(oneLine(cmp.Or(object.Role, object.Tag))),
			Documentation: describeObject(object),
			FilterText:    protocol.NewOptional(at.Spell(name)),
			TextEdit:      &protocol.TextEdit{Range: replaced, NewText: at.Spell(name) + closing},
		})
	}
	return items, nil
}

func (s *server) hover(ctx context.Context, params protocol.TextDocumentPositionParams) (any, error) {
	at, err := s.objectAt(ctx, params)
	if at == nil {
		return nil, err
	}
	object, known := at.objects.Object(at.Value)
	if !known {
		return nil, nil
	}
	return &protocol.Hover{Contents: describeObject(object), Range: new(at.uses.span(at.Start, at.End))}, nil
}

// describeObject keeps a page's text out of the markup: JSON has no line that could end the fence.
func describeObject(object recognition.Object) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: "```json\n" + objectmap.Print(object) + "\n```"}
}

func (s *server) definition(ctx context.Context, params protocol.TextDocumentPositionParams) (any, error) {
	at, err := s.objectAt(ctx, params)
	if at == nil {
		return nil, err
	}
	if _, known := at.objects.Object(at.Value); !known {
		return nil, nil
	}
	entry := at.objects.Span(at.Value)
	return &protocol.Location{URI: uri.File(at.uses.mapPath), Range: newLines(at.objects.text).span(entry.Start, entry.End)}, nil
}
