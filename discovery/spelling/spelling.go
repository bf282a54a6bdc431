// Package spelling finds what the writer of an unknown name may have meant.
package spelling

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the first of the known names that are most like a name, or "" if there are none.
func Nearest(name string, known []string) (nearest string) {
	name = strings.ToLower(name)
	least := math.MaxInt
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
