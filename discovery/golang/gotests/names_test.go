package gotests_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The testing package is the oracle: this test starts the same subtests that it has discovered.
func TestNamesAreThoseOfTheTestingPackage(t *testing.T) {
	pieces := []string{"", "", "a", "a", " ", "_", "/", "#00", "#01", "#02", "#1", "\u2003", "\u200b", "\x00", "\xff", "'", `\`, "😀"}
	random := rand.New(rand.NewPCG(1, 2))
	var src strings.Builder
	want := []string{t.Name()}
	for range 400 {
		name := pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
		fmt.Fprintf(&src, "t.Run(%q, nil)\n", name)
		t.Run(name, func(t *testing.T) { want = append(want, t.Name()) })
	}
	var got []string
	for _, n := range nodesOf(fmt.Sprintf("package p; func %s(t *T) {%s}", t.Name(), &src)) {
		got = append(got, n.Key)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
