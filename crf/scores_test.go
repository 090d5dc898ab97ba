package crf_test

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
)

func TestFromScoresPutsEachScoreInItsPlace(t *testing.T) {
	emissions := mat.NewDense(2, 3, []float64{1, 2, 4, 8, 16, 32}).T()
	transitions := mat.NewDense(2, 2, []float64{0, 100, 200, 0})
	c := must(crf.FromScores(emissions, transitions, []float64{1000, 2000}, []float64{10000, 20000}))
	transitions.Zero()
	if got, want := c.Score([]int{0, 1, 1}), 1000.0+1+100+16+32+20000; got != want {
		t.Errorf("score %v, want %v", got, want)
	}
}

func TestFromScoresRefusesWhatDoesNotFit(t *testing.T) {
	emissions := mat.NewDense(3, 2, nil)
	failure := func(_ *crf.Chain, err error) error { return err }
	for name, err := range map[string]error{
		"no emissions":       failure(crf.FromScores(nil, nil, nil, nil)),
		"empty emissions":    failure(crf.FromScores(&mat.Dense{}, nil, nil, nil)),
		"oblong transitions": failure(crf.FromScores(emissions, emissions, nil, nil)),
		"a short start":      failure(crf.FromScores(emissions, nil, []float64{0}, nil)),
		"a long stop":        failure(crf.FromScores(emissions, nil, nil, []float64{0, 0, 0})),
	} {
		if _, ok := errors.AsType[*crf.ShapeError](err); !ok {
			t.Errorf("%s: got %v, want a shape error", name, err)
		}
	}
	emissions.Set(2, 1, math.NaN())
	if bad, ok := errors.AsType[*crf.RangeError](failure(crf.FromScores(emissions, nil, nil, nil))); !ok || bad.Col != 1 {
		t.Errorf("NaN gives %v", bad)
	}
}
