package corpus

import (
	"slices"
	"strings"
	"testing"

	"crfx/crf"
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
		{"B B2 E S B B2 B3 E", "B B2 E S B B2 E S", Counts{3, 4, 2}},
		{"B1 B2 E B1 E", "B1 B2 E S S", Counts{2, 3, 1}},
		{"B B1 E S", "B E B E", Counts{2, 2, 0}},
		{"PER-B PER-I O LOC-B", "PER-B O O LOC-B", Counts{2, 2, 1}},
		{"E-B E-I PER-B", "E-B E-I PER-B", Counts{2, 2, 2}},
		{"m m n u", "m m n n", Counts{4, 4, 3}},
		{"NN VB NN", "NN NN NN", Counts{3, 3, 2}},
	} {
		var s Score
		if s.Add(strings.Fields(c.gold), strings.Fields(c.predicted)); s.Total() != c.want {
			t.Errorf("%s against %s: %+v, want %+v", c.gold, c.predicted, s.Total(), c.want)
		}
	}
}

func TestOnlyASchemeThatTheDataObeysIsKept(t *testing.T) {
	for labels, want := range map[string]crf.Rule{
		"B-X I-X O": crf.IOB2, "I-X B-X O": crf.IOB1, "I-X O B-X": crf.NoRule, "B M E S": crf.BMES,
		"B-X E-X B-X": crf.BIE, "B-X E-X S-X B-X": crf.IOB2, "X-B X-I O": crf.IOB2, "B B2 B3 M E S": crf.BMES, "B I NN": crf.NoRule,
	} {
		s := Sentence{Labels: strings.Fields(labels)}
		if got := obeyedRule(slices.Compact(slices.Sorted(slices.Values(s.Labels))), []Sentence{s}); got != want {
			t.Errorf("%s: %q, want %q", labels, got, want)
		}
	}
}

func TestARareSlipDoesNotCostTheScheme(t *testing.T) {
	legal, slip, plain := Sentence{Labels: []string{"B", "E"}}, Sentence{Labels: []string{"E"}}, Sentence{Labels: []string{"O"}}
	if got := obeyedRule([]string{"B", "E"}, append(slices.Repeat([]Sentence{legal}, 199), slip)); got != crf.BMES {
		t.Errorf("one slip in 200: %q", got)
	}
	if got := obeyedRule([]string{"B", "E", "O"}, append(slices.Repeat([]Sentence{plain}, 999), legal, slip)); got != crf.NoRule {
		t.Errorf("one slip in two sentences with spans: %q", got)
	}
}
