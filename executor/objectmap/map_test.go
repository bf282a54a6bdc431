package objectmap_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recognition"
)

// released is a map of the first release. It must open in every later one, so it is never edited.
const released = "testdata/version1.json"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), objectmap.FileName)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func put(path, name, tag string) error {
	return objectmap.Edit(path, func(m *objectmap.Map) error {
		m.Put(name, recognition.Object{Properties: recognition.Properties{Tag: tag}})
		return nil
	})
}

func TestAnEditChangesOnlyItsObject(t *testing.T) {
	clean := strings.ReplaceAll(read(t, released), "\r\n", "\n")
	want := strings.Replace(clean, `    "Zoë`, "    \"Basket\": {\n      \"tag\": \"ul\"\n    },\n    \"Zoë", 1)
	for name, saved := range map[string]func(string) string{
		"clean":      func(text string) string { return text },
		"on Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, saved(clean))
			must(t, put(path, "Basket", "ul"))
			equal(t, read(t, path), saved(want))
			if info, _ := os.Stat(path); runtime.GOOS != "windows" {
				equal(t, info.Mode().Perm(), 0o600)
			}
		})
	}
}

func TestWeightsAreTheUsers(t *testing.T) {
	path := save(t, `{"version": 1, "objects": {"text": {"weights": {"id": 9}}}, "weights": {"text": 7}}`)
	m, err := objectmap.Load(path)
	must(t, err)
	equal(t, m.Span("text"), objectmap.Span{Start: 27, End: 33})
	must(t, put(path, "text", "a"))
	m, err = objectmap.Load(path)
	must(t, err)
	want := recognition.DefaultWeights()
	want["text"] = 7
	equal(t, m.Weights, want)
	object, _ := m.Object("text")
	equal(t, object, recognition.Object{Properties: recognition.Properties{Tag: "a"}, Weights: recognition.Weights{"id": 9}})
}

func TestABadMapIsRefusedAndKept(t *testing.T) {
	objects := func(text string) string { return "{\"version\": 1, \"objects\": {\n" + text + "\n}}" }
	for content, want := range map[string]string{
		"{\"shapes\": [],\n\"version\": 2}":  "2: the object map has version 2, and this Footlight reads version 1; update Footlight",
		`{"objects": {}}`:                    `1: the object map must have "version": 1`,
		`{"version": "1"}`:                   `1: "version" must be a whole number`,
		`[]`:                                 "1: the object map must be an object",
		"\xff\xfe{\x00}\x00":                 "1: the object map is not JSON in UTF-8",
		"{\"version\": 1,\n\"objects\": {\n": "2: the object map is not JSON in UTF-8",
		"{\"version\": 1}\n{}":               "2: the object map is not JSON in UTF-8",
		"{\"version\": 1,\n\"weights\": {\"id\": -1}}":       `2: the weight of "id" is -1`,
		"{\"version\": 1,\n\"weights\": {\"id\": null}}":     `2: "id" of "weights" must not be null`,
		objects("\"A\": {},\n\"\\u0041\": {}"):               `3: "A" of "objects" is given twice`,
		objects("<<<<<<< HEAD\n=======\n>>>>>>> other"):      "2: the object map has a merge conflict",
		objects("// the shop"):                               "2: the object map cannot have comments",
		objects(`"A": {"Role": "link"}`):                     `2: unknown key "Role": did you mean "role"?`,
		objects(`"A": {"classes": "a"}`):                     `2: "classes" of "A" of "objects" must be a list`,
		objects(`"A": {"weights": {"id": "2"}}`):             `2: "id" of "weights" of "A" of "objects" must be a number`,
		objects("\"A\": {\"weights\": {\n\"colour\": 1\n}}"): `3: "colour" has a weight but is no property`,
	} {
		path := save(t, content)
		if err := put(path, "B", "a"); err == nil || !strings.Contains(err.Error(), objectmap.FileName+":"+want) {
			t.Errorf("%s\ngot %v, want %s", content, err, want)
		}
		equal(t, read(t, path), content)
	}
}

func TestAnEditThatIsNoGoodWritesNothing(t *testing.T) {
	const content = `{"version":1}`
	path := save(t, content)
	must(t, objectmap.Edit(path, func(*objectmap.Map) error { return nil }))
	for _, edit := range []func(*objectmap.Map) error{
		func(m *objectmap.Map) error { m.Put("A", recognition.Object{}); return errors.ErrUnsupported },
		func(m *objectmap.Map) error { m.Weights["id"] = math.NaN(); return nil },
	} {
		if objectmap.Edit(path, edit) == nil {
			t.Error("the edit succeeded")
		}
	}
	equal(t, read(t, path), content)
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), objectmap.FileName)
	var writers sync.WaitGroup
	var want []string
	for i := range 10 {
		name := fmt.Sprint("Row ", i)
		want = append(want, name)
		writers.Go(func() {
			if err := put(path, name, "tr"); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	m, err := objectmap.Load(path)
	must(t, err)
	equal(t, m.Names(), want)
	equal(t, m.Nearest("row3"), "Row 3")
}

func TestAnyTextComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := recognition.Object{Properties: rapid.Make[recognition.Properties]().Draw(t, "properties")}
		m, err := objectmap.Parse([]byte(`{"version": 1, "objects": {"A": ` + objectmap.Print(want) + "}}"))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := m.Object("A"); !cmp.Equal(got, want, cmpopts.EquateEmpty()) {
			t.Fatal(cmp.Diff(want, got))
		}
	})
}

func TestLocate(t *testing.T) {
	above := filepath.Dir(save(t, ""))
	project := filepath.Join(above, "shop")
	test, near := filepath.Join(project, "test", "deep", "a.test.js"), filepath.Join(project, "test", objectmap.FileName)
	equal(t, objectmap.Locate(test, project), filepath.Join(project, objectmap.FileName))
	must(t, os.MkdirAll(filepath.Dir(test), 0o700))
	must(t, put(near, "A", "a"))
	equal(t, objectmap.Locate(test, project), near)
}

func TestTheSchemaHasEveryKey(t *testing.T) {
	var schema struct {
		Definitions map[string]struct{ Properties map[string]any }
	}
	must(t, json.Unmarshal([]byte(read(t, "../../footlight.objects.schema.json")), &schema))
	var keys []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[recognition.Object]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			keys = append(keys, key)
		}
	}
	equal(t, slices.Sorted(maps.Keys(schema.Definitions["object"].Properties)), slices.Sorted(slices.Values(keys)))
	equal(t, slices.Sorted(maps.Keys(schema.Definitions["weights"].Properties)), slices.Sorted(maps.Keys(recognition.DefaultWeights())))
}
