package semicrf_test

import (
	"fmt"

	"crfx/crf"
	"crfx/crf/semicrf"
)

func Example() {
	entry := func(text string, weight float64) semicrf.Feature {
		f := crf.State(text, weight, 0)
		f.When = []crf.Test{{Words: []string{text}}}
		return semicrf.Feature{Feature: f}
	}
	model := semicrf.Model{Labels: 1, Longest: 3, Features: []semicrf.Feature{entry("研 究", 2), entry("研 究 生", 2.6), entry("生 命", 2)}}
	lattice, _ := model.Observe([]string{"研", "究", "生", "命"})
	best, _ := lattice.Viterbi()
	posterior, _ := lattice.Infer()
	for _, s := range best.Path {
		fmt.Println(lattice.Text(s.First, s.Last), posterior.Segment(s).Text(3))
	}
	// Output:
	// 研 究 0.722
	// 生 命 0.722
}
