package train_test

import (
	"context"
	"fmt"
	"log"

	"crfx/crf"
	"crfx/crf/train"
)

// A coin that fell heads three times in four is a CRF of one position. At the
// optimum, the model expects what the data has, and the weight is ln 3.
func ExampleRun() {
	model := crf.Model{Labels: 2, Features: []crf.Feature{crf.State("heads", 0, 0)}}
	data, err := train.FromModel(model, []train.Example{{Y: []int{0}, Count: 3}, {Y: []int{1}, Count: 1}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := train.Run(context.Background(), train.Objective{Data: data}, train.Weights(model), train.Settings{Method: train.Newton},
		func(u *train.Update) bool {
			fmt.Printf("w = %.4f  observed %g  expected %.4f\n", u.Weights[0], data.Observed()[0], u.Expected[0])
			return true
		})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outcome)
	// Output:
	// w = 0.0000  observed 3  expected 2.0000
	// w = 1.0000  observed 3  expected 2.9242
	// w = 1.0963  observed 3  expected 2.9983
	// w = 1.0986  observed 3  expected 3.0000
	// w = 1.0986  observed 3  expected 3.0000
	// converged
}
