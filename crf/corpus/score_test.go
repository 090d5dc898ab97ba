package corpus

import (
	"slices"
	"strings"
	"testing"
)

func TestSpansAreScoredInEveryScheme(t *testing.T) {
	for _, c := range []struct {
		gold, predicted string
		want            Counts
	}{
		{"B-X I-X O B-Y", "B-X I-X O B-X", Counts{2, 2, 1}},
		{"I-X I-X B-X O", "B-X I-X B-X O", Counts{2, 2, 2}},
		{"O B-X I-X", "O I-X I-Y", Counts{1, 2, 0}},
		{"S-X S-X", "B-X E-X", Counts{2, 1, 0}},
		{"B M E S", "B E S S", Counts{2, 3, 1}},
		{"B-X E-X E-X", "B-X L-X U-X", Counts{2, 2, 2}},
		{"B-A-B M-A-B E-A-B", "B-A-B I-A-B I-A-B", Counts{1, 1, 1}},
		{"NN VB NN", "NN NN NN", Counts{3, 3, 2}},
	} {
		var s Score
		if s.Add(strings.Fields(c.gold), strings.Fields(c.predicted)); s.Total() != c.want {
			t.Errorf("%s against %s: %+v, want %+v", c.gold, c.predicted, s.Total(), c.want)
		}
	}
}

func TestOnlyASchemeThatTheDataObeysIsKept(t *testing.T) {
	for labels, want := range map[string]Scheme{
		"B-X I-X O": IOB2, "I-X B-X O": IOB1, "I-X O B-X": NoScheme, "B M E S": BMES, "B-X E-X B-X": IOB2, "B I NN": NoScheme,
	} {
		s := Sentence{Labels: strings.Fields(labels)}
		if got := schemeOf(s.Labels, []Sentence{s}); got != want {
			t.Errorf("%s: %q, want %q", labels, got, want)
		}
	}
}

func TestARareSlipDoesNotCostTheScheme(t *testing.T) {
	legal, slip, plain := Sentence{Labels: []string{"B", "E"}}, Sentence{Labels: []string{"E"}}, Sentence{Labels: []string{"O"}}
	if got := schemeOf([]string{"B", "E"}, append(slices.Repeat([]Sentence{legal}, 199), slip)); got != BMES {
		t.Errorf("one slip in 200: %q", got)
	}
	if got := schemeOf([]string{"B", "E", "O"}, append(slices.Repeat([]Sentence{plain}, 999), legal, slip)); got != NoScheme {
		t.Errorf("one slip in two sentences with spans: %q", got)
	}
}
