package main

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"
)

func findRows() []row {
	return []row{{"ui-find", finds}}
}

var (
	//go:embed pages/admin.js
	adminPage string
	//go:embed pages/admin.objects.json
	adminObjects string
)

// timedFinds times a call that is refused at the step after its object has been found. That is one whole find, without
// the waits for the page to settle or keep still that other calls add. The page changes before each.
// One object is unique, and the others have over 100 look-alikes. A click shows that each find has the right one.
const timedFinds = `import { ui } from "footlight";
import { draw } from "./admin.js";

it("finds", async function () {
  this.timeout(120_000);
  draw();
  if (document.querySelectorAll("*").length < 5000) throw new Error("the page is too small");
  const objects = {
    "Check out": document.querySelector("[data-testid=checkout]"),
    "Delete order 7150": document.querySelectorAll(".delete")[150],
    "Add olive oil to cart": document.querySelectorAll(".card button")[80],
  };
  const orders = document.querySelector("tbody");
  for (let round = 0; round < %d; round++) for (const name in objects) {
    const order = orders.firstElementChild.cloneNode(true);
    order.querySelector("a").textContent = "Order " + ++document.querySelector("#clock").textContent;
    orders.prepend(order);
    document.querySelectorAll(".menu-item")[round %% 60].classList.toggle("open");
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 50)));
    const start = performance.now();
    const answer = await ui.object(name).find({ unknown: "" }).exists().catch(String);
    console.log("finding " + name + " took " + (performance.now() - start) + "ms");
    if (!/cannot find by "unknown"/.test(answer)) throw new Error(name + " was not found: " + answer);
  }
  for (const [name, element] of Object.entries(objects)) {
    let clicked = false;
    element.onclick = () => (clicked = true);
    await ui.object(name).click();
    if (!clicked) throw new Error("another element was taken for " + name);
  }
});
`

var findTook = regexp.MustCompile(`finding ([\w ]+) took ([\d.]+ms)`)

// finds gives the median of the object that is slowest to find, and the time of the page's first find.
func finds(ctx context.Context, l *lab) (figures, error) {
	const target = 50 * time.Millisecond
	dir, err := l.mixedWorkload(ctx, map[string]string{
		"footlight.json": mochaConfig, "footlight.objects.json": adminObjects,
		"admin.js": adminPage, "find.test.ts": fmt.Sprintf(timedFinds, l.rounds),
	})
	if err != nil {
		return figures{}, err
	}
	var printed [][][]byte
	run, err := l.program("Footlight", dir, func(stdout []byte) counts {
		printed = findTook.FindAllSubmatch(stdout, -1)
		return endCounts(stdout)
	}, l.footlight, "run", "--json").run(ctx)
	if err != nil {
		return figures{}, err
	}
	if !maps.Equal(run.verdicts, counts{"passed": 1}) || len(printed) == 0 {
		return figures{}, fmt.Errorf("its test ended with %v, after %d finds", run.verdicts, len(printed))
	}
	times := map[string][]time.Duration{}
	for _, match := range printed {
		took, err := time.ParseDuration(string(match[2]))
		if err != nil {
			return figures{}, err
		}
		times[string(match[1])] = append(times[string(match[1])], took)
	}
	var medians []time.Duration
	for _, each := range times {
		medians = append(medians, median(each))
	}
	first := times[string(printed[0][1])][0]
	return figures{
		work:      "Find an object among 5,000 elements that change between finds",
		footlight: fmt.Sprintf("%s to %s by object; %s for the page's first", milliseconds(slices.Min(medians)), milliseconds(slices.Max(medians)), milliseconds(first)),
		target:    "under 50 ms", met: slices.Max(medians) < target,
	}, nil
}
