package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"footlight/discovery/bounded"
	"footlight/results/regressor"
	"footlight/results/userfile"
)

const byteOrderMark = "\uFEFF"

// detail is what it takes to store a snapshot: an entry of a .snap file, unless Call or Whole says otherwise.
type detail struct {
	// Was is nil for a new snapshot, and Text for one that is removed.
	Was, Text *string
	Call      *place `json:",omitempty"`
	Whole     bool   `json:",omitempty"`
	key       string
}

func (d detail) of(e regressor.Edit) regressor.Edit {
	e.Format = format{}
	e.Detail, _ = json.Marshal(d) // strings always encode
	return e
}

type format struct{}

func (format) Name() string { return "vitest" }

// rewriter makes edits of a file's content, which is nil if there is to be no file.
type rewriter func(path string, content *string, edits []detail) (after *string, made []bool, err error)

func (format) Apply(path string, edits []regressor.Edit) (made []bool, err error) {
	details := make([]detail, len(edits))
	for i, e := range edits {
		if err := json.Unmarshal(e.Detail, &details[i]); err != nil {
			return nil, fmt.Errorf("reading the change of %s: %w", e.Title, err)
		}
		details[i].key = e.Entry
	}
	var rewrite rewriter = rewriteAlbum
	if details[0].Call != nil {
		rewrite = rewriteSource
	} else if details[0].Whole {
		rewrite = rewriteWhole
	}
	err = userfile.Locked(path, func(real string) error {
		before, err := readText(real)
		if err != nil {
			return err
		}
		var after *string
		switch after, made, err = rewrite(path, before, details); {
		case err != nil || same(before, after):
			return err
		case after == nil:
			return os.Remove(real)
		}
		if err := os.MkdirAll(filepath.Dir(real), 0o777); err != nil {
			return fmt.Errorf("making the folder for snapshots: %w", err)
		}
		return userfile.Replace(real, []byte(*after))
	})
	return made, err
}

func rewriteWhole(_ string, content *string, edits []detail) (*string, []bool, error) {
	made := make([]bool, len(edits))
	for i, e := range edits {
		// Vitest takes CRLF in the file for LF, unless the text has any of its own.
		text, seen := *e.Text, content
		if content != nil && !strings.Contains(text, "\r\n") {
			text = withLineEndsOf(*content, text)
			if strings.Contains(*content, "\r\n") {
				seen = new(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(*content))
			}
		}
		if made[i] = same(seen, e.Was) || same(seen, e.Text); made[i] {
			content = &text
		}
	}
	return content, made, nil
}

// readText gives nil for a file that does not exist.
func readText(path string) (*string, error) {
	content, err := bounded.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading snapshots: %w", err)
	}
	return new(string(content)), nil
}

func same(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

// withLineEndsOf gives a text the line end of a file's first line.
func withLineEndsOf(file, text string) string {
	if line, _, ended := strings.Cut(file, "\n"); ended && strings.HasSuffix(line, "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// template writes a template literal.
func template(text string) string {
	return "`" + strings.NewReplacer("`", "\\`", `\`, `\\`, "${", `\${`).Replace(text) + "`"
}
