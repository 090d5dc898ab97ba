package chain_test

import (
	"math"
	"strings"
	"testing"

	"crfx/crf"
	"crfx/internal/modeltest"
)

func TestLegalLeavesOnlyThePathsThatTheSchemeSpells(t *testing.T) {
	const features = "features: [{name: f, from: B, weight: 0.7}]\n"
	for _, labels := range [][]string{{"B", "I", "O"}, {"B", "M", "E", "S"}, {"B", "I", "B-LOC", "I-LOC", "O"}} {
		head := "labels: [" + strings.Join(labels, ", ") + "]\nx: a b c\nset: {legal: yes}\n"
		scheme, _ := crf.SchemeOf(labels)
		for _, rest := range []string{features, features + "kind: memm\n", "templates: [word]\ndata: [{y: B " + labels[len(labels)-2][:1] + " " + labels[len(labels)-1] + "}]\n"} {
			model, total := modeltest.Open(t, head+rest).Model, 0.0
			for path := range crf.AllPaths(3, len(labels)) {
				cell := "P(" + labels[path[0]] + "," + labels[path[1]] + "," + labels[path[2]] + ")"
				p := modeltest.Number(t, model, cell)
				total += p
				if (p > 0) != (scheme.FirstIllegal(path) == 0) {
					t.Errorf("%s = %g in\n%s", cell, p, head+rest)
				}
			}
			if math.Abs(total-1) > 1e-12 {
				t.Errorf("the paths add up to %g in\n%s", total, head+rest)
			}
			if len(labels) == 4 {
				modeltest.Derivations(t, model)
			}
		}
	}
}
