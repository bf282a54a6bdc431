package recognition

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Weights say how much each property counts, by its JSON name. Only their ratios matter, and 0 switches one off.
type Weights map[string]float64

// DefaultWeights returns a weight for each property.
func DefaultWeights() Weights {
	weights := Weights{}
	for _, p := range allProperties() {
		weights[p.name] = p.weight
	}
	return weights
}

// Validate refuses an unknown property and a weight below 0.
func (w Weights) Validate() error {
	known := DefaultWeights()
	for _, name := range slices.Sorted(maps.Keys(w)) {
		if _, ok := known[name]; !ok {
			return fmt.Errorf("%q has a weight but is no property: use %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
		if weight := w[name]; weight < 0 || math.IsNaN(weight) || math.IsInf(weight, 0) {
			return fmt.Errorf("the weight of %q is %v: use a number from 0 up", name, weight)
		}
	}
	return nil
}
