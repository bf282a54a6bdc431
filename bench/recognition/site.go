package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"footlight/executor/objectmap/recognition"
)

// A site has the elements of a page, and elements of an earlier version paired with them.
type site struct {
	name       string
	Candidates []element
	Pairs      []struct {
		Old element
		New int
	}
}

type element struct {
	Tag, ID, Name, Href, Alt, XPath      string
	ClassList, VisibleText, NeighborText []string
	IsButton                             bool
	Location                             struct{ X, Y, Width, Height float64 }
}

func readSites(dir string) ([]site, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var sites []site
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json.gz"); ok {
			s := site{name: name}
			if err := s.read(filepath.Join(dir, entry.Name())); err != nil {
				return nil, fmt.Errorf("reading %s: %w", entry.Name(), err)
			}
			sites = append(sites, s)
		}
	}
	if len(sites) == 0 {
		return nil, fmt.Errorf("%s has no .json.gz file", dir)
	}
	return sites, nil
}

func (s *site) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	if err := json.NewDecoder(content).Decode(s); err != nil {
		return err
	}
	for _, pair := range s.Pairs {
		if pair.New < 0 || pair.New >= len(s.Candidates) {
			return fmt.Errorf("a pair names candidate %d of %d", pair.New, len(s.Candidates))
		}
	}
	return nil
}

func (e element) text() string {
	return strings.Join(strings.Fields(strings.Join(e.VisibleText, " ")), " ")
}

func (e element) properties() recognition.Properties {
	at := e.Location
	p := recognition.Properties{
		Tag: strings.ToLower(e.Tag), Text: e.text(), ID: e.ID, Field: e.Name, Link: e.Href, Hint: e.Alt, Classes: e.ClassList,
		Neighbours: strings.Join(e.NeighborText, " "), Path: e.XPath,
		Box: recognition.Box{X: int(at.X), Y: int(at.Y), Width: int(at.Width), Height: int(at.Height)},
	}
	// The data gives an input's placeholder as its text.
	if p.Tag == "input" && e.IsButton {
		p.Role = "button"
	} else if p.Tag == "input" {
		p.Text, p.Hint = "", p.Text
	}
	return p
}

// pageOf keeps from the sketches what a real page would.
func pageOf(elements []element) recognition.Page {
	page := recognition.Page{Describe: func(indices []int) ([]recognition.Properties, error) {
		described := make([]recognition.Properties, len(indices))
		for i, index := range indices {
			described[i] = elements[index].properties()
		}
		return described, nil
	}}
	for _, e := range elements {
		sketch := e.properties()
		sketch.Neighbours, sketch.Path, sketch.Box = "", "", recognition.Box{}
		page.Sketches = append(page.Sketches, sketch)
	}
	return page
}

func parent(xpath string) string { return xpath[:max(strings.LastIndex(xpath, "/"), 0)] }

// standsFor is the study's rule: the element itself, its parent or a child of it.
func (e element) standsFor(labelled element) bool {
	return e.XPath == labelled.XPath || e.XPath == parent(labelled.XPath) || parent(e.XPath) == labelled.XPath
}

// goesWith is true of an element, all inside it, its parent, and any ancestor with the same text.
func (e element) goesWith(deleted element) bool {
	return e.standsFor(deleted) || strings.HasPrefix(e.XPath, deleted.XPath+"/") ||
		strings.HasPrefix(deleted.XPath, e.XPath+"/") && e.text() == deleted.text()
}
