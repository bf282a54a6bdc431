package regressor

import (
	"bytes"
	"encoding/json"
	"slices"

	"footlight/discovery/bounded"
	"footlight/results/userfile"
)

// Rewrite is how a baseline that is part of a source file is changed. Before is a passage that holds the baseline
// and occurs once in the file.
type Rewrite struct {
	Before, After string
}

// Edit makes the rewrite the way to store a change. The change's title names its entry.
func (r Rewrite) Edit(change Change) Edit {
	detail, _ := json.Marshal(r) // strings always encode
	return Edit{Change: change, Format: sources{}, Entry: change.Title, Detail: detail}
}

// sources is the format of the files that rewrites change.
type sources struct{}

func (sources) Name() string { return "source" }

func (sources) Apply(path string, edits []Edit) (made []bool, err error) {
	err = userfile.Locked(path, func(path string) error {
		source, err := bounded.ReadFile(path)
		if err != nil {
			return err
		}
		for _, e := range edits {
			var rewrite Rewrite
			if err := json.Unmarshal(e.Detail, &rewrite); err != nil {
				return err
			}
			before, after := []byte(rewrite.Before), []byte(rewrite.After)
			found := bytes.Count(source, before) == 1
			if found {
				source = bytes.Replace(source, before, after, 1)
			}
			made = append(made, found || bytes.Contains(source, after))
		}
		if !slices.Contains(made, true) {
			return nil
		}
		return userfile.Replace(path, source)
	})
	return made, err
}
