package crf_test

import (
	"fmt"
	"log"

	"crfx/crf"
)

// Li Hang's Example 11.3. Its labels 1 and 2 are the indices 0 and 1.
func ExampleChain_Viterbi() {
	model := crf.Model{Labels: 2, Features: []crf.Feature{
		crf.Transition("t1", 1, 0, 1, 2, 3), // weight 1, on 1→2, at positions 2 and 3
		crf.Transition("t2", 0.6, 0, 0, 2),
		crf.Transition("t3", 1, 1, 0, 3),
		crf.Transition("t4", 1, 1, 0, 2),
		crf.Transition("t5", 0.2, 1, 1, 3),
		crf.State("s1", 1, 0, 1),
		crf.State("s2", 0.5, 1, 1, 2),
		crf.State("s3", 0.8, 0, 2, 3),
		crf.State("s4", 0.5, 1, 3),
	}}
	instance, err := model.Unroll(3)
	if err != nil {
		log.Fatal(err)
	}
	best, err := instance.Chain.Viterbi()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v scores %.1f\n", best.Path, best.Score())
	// Output: [0 1 0] scores 4.3
}

// Li Hang's Example 11.2: Z has one term for each path.
func ExampleSymbolic_Expand() {
	s, one := crf.Symbol, crf.Constant(crf.Float(1))
	expansion, err := crf.Symbolic{Matrices: [][][]crf.Poly{
		{{s("a01"), s("a02")}, {nil, nil}},
		{{s("b11"), s("b12")}, {s("b21"), s("b22")}},
		{{s("c11"), s("c12")}, {s("c21"), s("c22")}},
		{{one, nil}, {one, nil}},
	}}.Expand()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(expansion.Z)
	// Output: a01*b11*c11 + a01*b11*c12 + a01*b12*c21 + a01*b12*c22 + a02*b21*c11 + a02*b21*c12 + a02*b22*c21 + a02*b22*c22
}

// Z by the forward algorithm is the (start, stop) entry of the matrices' product.
func ExampleChain_Matrix() {
	instance, err := bookModel(0.6).Unroll(3)
	if err != nil {
		log.Fatal(err)
	}
	c := instance.Chain
	posterior, err := c.Infer()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f %s\n", c.Product(4).At(0, 0), posterior.Z.Text(7))
	// Output: 260.9850 260.985
}

// Features can test the words, and Z may be far beyond float64.
func ExampleModel_Observe() {
	const noun, verb = 0, 1
	sleeps := crf.State("sleeps is a verb", 5000, verb)
	sleeps.When = []crf.Test{{Words: []string{"sleeps"}}}
	model := crf.Model{Labels: 2, Features: []crf.Feature{sleeps, crf.Transition("subject", 1, noun, verb)}}
	instance, err := model.Observe([]string{"Ada", "sleeps"})
	if err != nil {
		log.Fatal(err)
	}
	posterior, err := instance.Chain.Infer()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(posterior.Z.Text(5), posterior.Node(1, noun).Text(5))
	// Output: 1.1034e+2172 0.73106
}
