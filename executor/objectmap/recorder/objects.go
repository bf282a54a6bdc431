package recorder

import (
	"reflect"
	"slices"

	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recognition"
)

// An object is a named control, of the map or for it.
type object struct {
	recognition.Object
	name  string
	isNew bool
}

// catalog is the map's objects, and those that the recording has come upon.
type catalog struct {
	weights recognition.Weights
	objects []*object
}

func newCatalog(stored *objectmap.Map) *catalog {
	c := &catalog{weights: stored.Weights}
	for _, name := range stored.Names() {
		known, _ := stored.Object(name)
		c.objects = append(c.objects, &object{Object: known, name: name})
	}
	return c
}

// identify returns the object that playback would be certain is this element, or else a new one, which is not yet kept.
func (c *catalog) identify(index int, page recognition.Page) (*object, error) {
	alone := recognition.Page{
		Sketches: page.Sketches[index : index+1],
		Describe: func(indices []int) ([]recognition.Properties, error) {
			return page.Describe(slices.Repeat([]int{index}, len(indices)))
		},
	}
	for _, known := range c.objects {
		// Most objects are unlike the element, which it takes no search of the page to tell.
		if verdict, err := recognition.Find(known.Object, c.weights, alone); err == nil && verdict.Ending == recognition.NotFound {
			continue
		}
		if c.finds(known, index, page) {
			return known, nil
		}
	}
	learnt, err := recognition.Learn(index, page)
	name := numbered(nameFor(learnt), " ", c.has)
	return &object{Object: learnt, name: name, isNew: true}, err
}

func (c *catalog) finds(o *object, index int, page recognition.Page) bool {
	verdict, err := recognition.Find(o.Object, c.weights, page)
	return err == nil && verdict.Ending == recognition.Certain && verdict.Matches[0].Index == index
}

func (c *catalog) has(name string) bool {
	return slices.ContainsFunc(c.objects, func(o *object) bool { return o.name == name })
}

// save adds the new objects to the map as it is now, in which another program may have taken a name.
func (c *catalog) save(path string, used []*object) (added []string, err error) {
	err = objectmap.Edit(path, func(m *objectmap.Map) error {
		for _, o := range used {
			if !o.isNew {
				continue
			}
			o.name = numbered(o.name, " ", func(name string) bool {
				other, taken := m.Object(name)
				return taken && !reflect.DeepEqual(other, o.Object) || name != o.name && c.has(name)
			})
			m.Put(o.name, o.Object)
			added = append(added, o.name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return added, nil
}
