package grid

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"crfx/crf"
	"crfx/crf/graph"
)

func halves(rows, cols int) Picture {
	p := Picture{rows, cols, make([]float64, rows*cols)}
	for i := range p.Pixels {
		p.Pixels[i] = float64(i%cols*2/cols*2 - 1)
	}
	return p
}

func Example() {
	clean := halves(16, 16)
	m, _ := NewModel(clean.Noisy(0.05, 1), 1, 1)
	fmt.Println(m.X.Differences(clean), "wrong, then", m.ICM(m.X).Differences(clean))
	// Output: 20 wrong, then 7
}

func TestMeanFieldAgreesWithTheGeneralOne(t *testing.T) {
	m := Model{halves(3, 4).Noisy(0.3, 2), 0.7, 0.4}
	var factors []graph.Factor
	start := make(graph.Assignment, 12)
	same, other := crf.Exp(m.Smoothing), crf.Exp(-m.Smoothing)
	for i, x := range m.X.Pixels {
		start[i] = int(x+1) / 2
		factors = append(factors, graph.Factor{Over: []int{i}, Table: []crf.Wide{crf.Exp(-m.Trust * x), crf.Exp(m.Trust * x)}})
		for j := range i {
			if (j == i-1 && i%4 != 0) || j == i-4 {
				factors = append(factors, graph.Factor{Over: []int{i, j}, Table: []crf.Wide{same, other, other, same}})
			}
		}
	}
	general, _ := graph.NewModel(slices.Repeat([]int{2}, 12), factors)
	withX, withNeighbours := m.Agreement(m.X)
	if got := m.Trust*withX + m.Smoothing*withNeighbours; math.Abs(got-general.Weight(start).Log()) > 1e-12 {
		t.Errorf("the score is %v, want %v", got, general.Weight(start).Log())
	}
	run, _ := general.MeanField(start, 3)
	y := m.X
	for _, q := range run.Sweeps[1:] {
		y = m.MeanField(y)
		for i, mean := range y.Pixels {
			if want := 2*q[i][1].Float64() - 1; math.Abs(mean-want) > 1e-12 {
				t.Fatalf("pixel %d: got %v, want %v", i, mean, want)
			}
		}
	}
}

func TestDenseAgreesWithTheSumOverAllPairs(t *testing.T) {
	const rows, cols, width = 5, 7, 1.7
	m := Model{halves(rows, cols).Noisy(0.3, 3), 0.7, 0.1}
	y := m.MeanField(m.X)
	for i, got := range m.Dense(y, width).Pixels {
		field := m.Trust * m.X.Pixels[i]
		for j, mean := range y.Pixels {
			if distance := math.Hypot(float64(i/cols-j/cols), float64(i%cols-j%cols)); j != i {
				field += m.Smoothing * math.Exp(-distance*distance/(2*width*width)) * mean
			}
		}
		if math.Abs(got-math.Tanh(field)) > 1e-12 {
			t.Fatalf("pixel %d: got %v, want %v", i, got, math.Tanh(field))
		}
	}
}

func TestICMNeverLowersTheScore(t *testing.T) {
	for seed := range uint64(50) {
		m := Model{halves(8, 9).Noisy(0.3, seed), 1, float64(seed)/20 - 0.5}
		before := math.Inf(-1)
		for y, sweep := m.X, 0; sweep < 5; y, sweep = m.ICM(y), sweep+1 {
			withX, withNeighbours := m.Agreement(y)
			score := m.Trust*withX + m.Smoothing*withNeighbours
			if score < before-1e-9 {
				t.Fatalf("seed %d: the score fell from %v to %v", seed, before, score)
			}
			before = score
		}
	}
}

func BenchmarkSweepOf32By32(b *testing.B) {
	m := Model{halves(32, 32).Noisy(0.1, 1), 1, 1}
	for name, sweep := range map[string]func(Picture) Picture{
		"icm": m.ICM, "meanfield": m.MeanField, "dense": func(y Picture) Picture { return m.Dense(y, 1.5) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				sweep(m.X)
			}
		})
	}
}
