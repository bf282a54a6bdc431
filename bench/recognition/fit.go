package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"footlight/executor/objectmap/recognition"
)

// crossValidate measures each site with the setting that does best on all the others. The settings are drawn at
// random: each weight from half to twice its default, and each threshold from a wide range.
func crossValidate(sites []site, trials int) (tally, error) {
	random := rand.New(rand.NewPCG(1, 1))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	settings := make([]setting, trials)
	for i := range settings {
		weights := recognition.DefaultWeights()
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			weights[name] *= math.Exp2(between(-1, 1))
		}
		settings[i] = setting{weights, recognition.Thresholds{
			Certain: between(0.45, 0.7), Context: between(0.1, 0.5), Likely: between(0.35, 0.5), Margin: between(0.02, 0.1),
		}}
	}
	tallies, err := measure(sites, settings)
	if err != nil {
		return tally{}, err
	}
	var heldOut tally
	for out := range sites {
		fitted := slices.MaxFunc(tallies, func(a, b []tally) int { return merit(a, out) - merit(b, out) })
		heldOut.add(fitted[out])
	}
	return heldOut, nil
}

// merit is what a fit maximises, over all sites but one. A wrong action costs far more than a right one earns.
func merit(tallies []tally, out int) int {
	var t tally
	for i := range tallies {
		if i != out {
			t.add(tallies[i])
		}
	}
	return 2*t.best + t.certain - 10*t.certainWrong - 4*t.changedWrong - 2*t.certainDeleted
}
