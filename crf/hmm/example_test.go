package hmm_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"crfx/crf/hmm"
)

// Li Hang's Example 10.2: three boxes, from which red, white and red are drawn.
func ExampleModel_Infer() {
	model := hmm.Model{
		Pi: []float64{0.2, 0.4, 0.4},
		A:  mat.NewDense(3, 3, []float64{0.5, 0.2, 0.3, 0.3, 0.5, 0.2, 0.2, 0.3, 0.5}),
		B:  mat.NewDense(3, 2, []float64{0.5, 0.5, 0.4, 0.6, 0.7, 0.3}),
	}
	p, err := model.Infer([]int{0, 1, 0})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("P(O|λ) =", p.Z)
	// Output: P(O|λ) = 0.130218
}
