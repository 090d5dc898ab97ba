package graph_test

import (
	"fmt"

	"crfx/crf"
	"crfx/crf/graph"
)

// Two causes are independent until their common effect is known.
func ExampleDAG_Path() {
	const rain, sprinkler, wet = 0, 1, 2
	lawn, _ := graph.NewDAG([][]int{rain: {}, sprinkler: {}, wet: {rain, sprinkler}})
	fmt.Println(lawn.Path([]int{rain}, []int{sprinkler}, nil) == nil)
	fmt.Println(lawn.Path([]int{rain}, []int{sprinkler}, []int{wet}) == nil)
	// Output:
	// true
	// false
}

func ExampleModel_Exact() {
	agree := []crf.Wide{crf.Float(3), crf.Float(1), crf.Float(1), crf.Float(3)}
	m, _ := graph.NewModel([]int{2, 2, 2}, []graph.Factor{{Over: []int{0, 1}, Table: agree}, {Over: []int{1, 2}, Table: agree}})
	m, _ = m.Observe(graph.Assignment{1, graph.Free, graph.Free})
	exact, _ := m.Exact()
	marginals, _ := exact.Marginals()
	fmt.Println(exact.Z(), marginals[2])
	// Output: 16 [0.375 0.625]
}
