package scores

import (
	"math"
	"testing"
)

// holdShape checks that what was read without complaint is a full table of usable scores.
func holdShape(t *testing.T, read tensor) {
	rows, cols, err := read.size()
	if err == nil && (rows < 1 || rows*cols != len(read.values)) {
		t.Errorf("%d values are called %d×%d", len(read.values), rows, cols)
	}
	for _, x := range read.values {
		if math.IsNaN(x) || math.IsInf(x, 1) {
			t.Errorf("a score is %g", x)
		}
	}
}

func FuzzPrinted(f *testing.F) {
	for _, seed := range []string{
		"tensor([[[1.5, -2.], [0.25, -inf]]], grad_fn=<ViewBackward0>)", "[[ 1.5\n -2. ]\n [0.25 4.]]", "1 2\n3 4",
		"Tensor(shape=[1, 2], dtype=float32,\n[[1, np.float64(2)]])",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var n nester
		if n.printed(text) == nil {
			holdShape(t, n.tensor)
		}
	})
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"1.5,-2\n0.25,4", "word,I,B\r\na,-2,1.5\r\nb,4,0.25\r\n", ",B,I\nI,1,2\nB,3,4\n", "Scores\n\nB;I\n1,5;-2\n", "[[1 2]]"} {
		f.Add(seed, uint8(2), true)
	}
	f.Fuzz(func(t *testing.T, text string, rows uint8, square bool) {
		if read, err := (expected{labels: []string{"B", "I"}, rows: int(rows % 4), square: square}).parse(text); err == nil {
			holdShape(t, read)
		}
	})
}
