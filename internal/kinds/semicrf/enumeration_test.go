package semicrf_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"crfx/internal/modeltest"
)

// The oracle here is Sarawagi and Cohen's definition, over every segmentation. It uses nothing from crf/semicrf.

// piece is positions first…last under a label, after another. The last piece of a segmentation has the label stop.
type piece struct {
	first, last   int
	before, label string
}

func (p piece) size() int { return p.last - p.first + 1 }

var (
	words  = []string{"a", "b", "a", "b", "b"}
	labels = []string{"N", "V"}
)

const longest = 3

// features has each feature twice: as a file states it, and as a function.
var features = []struct {
	name, yaml    string
	weight, value float64
	fires         func(p piece) bool
}{
	{"pair", "label: V, word: a b", 1.3, 1, func(p piece) bool {
		return p.label == "V" && slices.Equal(words[p.first-1:p.last], []string{"a", "b"})
	}},
	{"single", "label: N, size: 1", -0.4, 2.5, func(p piece) bool { return p.label == "N" && p.size() == 1 }},
	{"afterA", "label: N, word: a, offset: -1", 0.7, 1, func(p piece) bool {
		return p.label == "N" && p.first > 1 && words[p.first-2] == "a"
	}},
	{"object", "from: V, to: N", 0.55, 1, func(p piece) bool { return p.before == "V" && p.label == "N" }},
	{"long", "from: N, to: N, size: [2, 3]", 0.21, 1, func(p piece) bool { return p.before == "N" && p.label == "N" && p.size() > 1 }},
	{"opens", "from: start, to: V", -0.9, 1, func(p piece) bool { return p.before == "start" && p.label == "V" }},
	{"closes", "from: V, to: stop", 0.35, 1, func(p piece) bool { return p.before == "V" && p.label == "stop" }},
}

func modelText() string {
	text := fmt.Sprintf("kind: semicrf\nlabels: [N, V]\nlongest: %d\nx: %s\nfeatures:\n", longest, strings.Join(words, " "))
	for _, f := range features {
		text += fmt.Sprintf("  - {name: %s, %s, weight: %g, value: %g}\n", f.name, f.yaml, f.weight, f.value)
	}
	return text
}

// segmentations returns every way to go on from a position after a label, as far as stop.
func segmentations(first int, before string) (all [][]piece) {
	if first > len(words) {
		return [][]piece{{{first, first, before, "stop"}}}
	}
	for last := first; last < first+longest && last <= len(words); last++ {
		for _, label := range labels {
			for _, rest := range segmentations(last+1, label) {
				all = append(all, append([]piece{{first, last, before, label}}, rest...))
			}
		}
	}
	return all
}

func total(k int, pieces []piece) (sum float64) {
	for _, p := range pieces {
		if features[k].fires(p) {
			sum += features[k].value
		}
	}
	return sum
}

func score(pieces []piece) (sum float64) {
	for k, f := range features {
		sum += f.weight * total(k, pieces)
	}
	return sum
}

func spelled(pieces []piece) string {
	var tokens []string
	for _, p := range pieces[:len(pieces)-1] {
		tokens = append(tokens, fmt.Sprintf("%s:%d", p.label, p.size()))
	}
	return strings.Join(tokens, " ")
}

// enumerated returns the value of each cell, by its name.
func enumerated() map[string]float64 {
	all, want := segmentations(1, "start"), map[string]float64{}
	add := func(x float64, name string, args ...any) { want[fmt.Sprintf(name, args...)] += x }
	for _, path := range all {
		want["Z"] += math.Exp(score(path))
		want["expbest"] = max(want["expbest"], math.Exp(score(path)))
	}
	want["logZ"], want["best"] = math.Log(want["Z"]), math.Log(want["expbest"])
	for _, path := range all {
		p := math.Exp(score(path)) / want["Z"]
		add(score(path), "score(%s)", spelled(path))
		add(math.Exp(score(path)), "unnorm(%s)", spelled(path))
		add(p, "P(%s)", spelled(path))
		for k, f := range features {
			add(total(k, path), "F(%s;%s)", f.name, spelled(path))
			add(p*total(k, path), "E(%s)", f.name)
		}
		before := "start"
		for k, s := range path[:len(path)-1] {
			add(p, "P%d..%d(%s)", s.first, s.last, s.label)
			add(p, "P%d..%d(%s,%s)", s.first, s.last, s.before, s.label)
			for i := s.first; i <= s.last; i++ {
				add(p, "P%d(%s)", i, s.label)
				add(p, "P%d(%s,%s)", i, before, s.label)
				before = s.label
			}
			want[fmt.Sprintf("W%d..%d(%s,%s)", s.first, s.last, s.before, s.label)] = score(path[k : k+1])
			delta := fmt.Sprintf("expdelta%d(%s)", s.last, s.label)
			want[delta] = max(want[delta], math.Exp(score(path[:k+1])))
		}
	}
	return want
}

func TestCellsAgreeWithEnumeration(t *testing.T) {
	model := modeltest.Open(t, modelText()).Model
	for cell, want := range enumerated() {
		if got := modeltest.Number(t, model, cell); !(math.Abs(got-want) <= 1e-10*max(1, math.Abs(want))) {
			t.Errorf("%s = %g, and by enumeration %g", cell, got, want)
		}
	}
	best := slices.MaxFunc(segmentations(1, "start"), func(a, b []piece) int { return cmp.Compare(score(a), score(b)) })
	if got := modeltest.Value(t, model, "path", 6); got != spelled(best) {
		t.Errorf("path = %s, and by enumeration %s", got, spelled(best))
	}
	modeltest.Derivations(t, model)
}
