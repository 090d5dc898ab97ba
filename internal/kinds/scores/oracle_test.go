package scores_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"crfx/crf"
	"crfx/internal/check"
	"crfx/internal/document"
	"crfx/internal/modeltest"
)

func TestCountsAndGradientsAgainstEnumeration(t *testing.T) {
	emit := [][]float64{{0.2, -0.4, 1.1}, {0.1, 0.3, 0.9}, {1.4, 0.2, -0.1}, {0.3, 1.2, 0.4}, {-0.7, 0.5, 0.8}}
	trans := [][]float64{{-0.6, 1.1, -0.1}, {-0.2, 0.4, 0.3}, {0.5, -1.5, 0.7}}
	start, end, labels := []float64{0.3, -1.2, 0.6}, []float64{-0.4, 0.5, 0.2}, []string{"a", "b", "c"}
	// uses returns a path's score, and how often it uses each number, by what follows the name of that number's cell.
	uses := func(path []int) (float64, map[string]float64) {
		first, last := path[0], path[len(path)-1]
		score, counts := start[first]+end[last], map[string]float64{"(start," + labels[first] + ")": 1, "(" + labels[last] + ",stop)": 1}
		for k, y := range path {
			score += emit[k][y]
			counts[fmt.Sprintf("%d(%s)", k+1, labels[y])]++
			if k > 0 {
				score += trans[path[k-1]][y]
				counts["("+labels[path[k-1]]+","+labels[y]+")"]++
			}
		}
		return score, counts
	}
	z, weighted := 0.0, map[string]float64{}
	for path := range crf.AllPaths(len(emit), len(labels)) {
		score, counts := uses(path)
		z += math.Exp(score)
		for use, count := range counts {
			weighted[use] += count * math.Exp(score)
		}
	}
	_, observed := uses([]int{2, 0, 2, 0, 1})
	const file = "labels: [a, b, c]\ny: c a c a b\nemissions: '%v'\ntransitions: '%v'\nstart_transitions: %v\nend_transitions: %v\n"
	doc := modeltest.Open(t, fmt.Sprintf(file, emit, trans, start, end))
	for use, total := range weighted {
		wanted := map[string]float64{"grad" + use: total/z - observed[use]}
		if strings.HasPrefix(use, "(") {
			wanted["expected"+use], wanted["observed"+use] = total/z, observed[use]
		}
		for cell, want := range wanted {
			if got := number(t, doc, cell); math.Abs(got-want) > 1e-12 {
				t.Errorf("%s = %g, want %g", cell, got, want)
			}
		}
	}
	modeltest.Derivations(t, doc.Model)
}

const twoWords = "labels: [B, I]\nemissions: '[[1, 0], [0, 2]]'\ntransitions: '[[0, 1], [0, 0]]'\n"

// The paths BB, BI, IB and II score 1, 4, 0 and 2.
func TestTheMarkerNamesSlipsInTheLossAndTheGradient(t *testing.T) {
	doc, z := modeltest.Open(t, twoWords+"y: B B\n"), math.Exp(1)+math.Exp(4)+1+math.Exp(2)
	for _, c := range []struct {
		cell   string
		answer float64
		want   string
	}{
		{"loss", 4 - 1, "best path's score for ln Z"},
		{"grad1(B)", (math.Exp(1) + math.Exp(4)) / z, "did not take 1 off"},
	} {
		id, _ := doc.Model.Sheet.Resolve(c.cell)
		if mark := check.Answer(doc, id, fmt.Sprintf("%.6f", c.answer), 7); !strings.Contains(mark.Diagnosis.EN, c.want) {
			t.Errorf("%s = %g is told %q, not %q", c.cell, c.answer, mark.Diagnosis.EN, c.want)
		}
	}
}

func TestWithoutGoldLabelsOnlyExpectedCountsExist(t *testing.T) {
	doc := modeltest.Open(t, twoWords)
	for _, cell := range []string{"loss", "grad", "grad1(B)", "grad(B,I)", "observed(B,I)"} {
		if _, err := doc.Model.Sheet.Resolve(cell); err == nil || !strings.Contains(err.Error(), "gold labels") {
			t.Errorf("%s: %v", cell, err)
		}
	}
	if got, want := number(t, doc, "expected(B,I)"), math.Exp(4)/(math.Exp(1)+math.Exp(4)+1+math.Exp(2)); math.Abs(got-want) > 1e-12 {
		t.Errorf("expected(B,I) = %g, want %g", got, want)
	}
}

func TestAGradientsNameIsCorrectedTowardsTheFormThatItHas(t *testing.T) {
	sheet := modeltest.Open(t, twoWords+"y: B B\n").Model.Sheet
	for cell, want := range map[string]string{"grad(B)": "two labels", "grad1(B,I)": "one label", "grad3(B)": "from 1 to 2"} {
		if _, err := sheet.Resolve(cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", cell, err, want)
		}
	}
}

func TestScoresUnderSet(t *testing.T) {
	doc := modeltest.Open(t, twoWords+`set: {"emit2(I)": 5, "trans(B,I)": -1, "trans(START,B)": 0.5, "trans(I,stop)": 0.25}`)
	if got, want := number(t, doc, "score(B,I)"), 0.5+1-1+5+0.25; got != want {
		t.Errorf("score(B,I) = %g, want %g", got, want)
	}
	for key, want := range map[string]string{
		"emit3(B)": "from 1 to 2", "emit1(Q)": `no label "Q"`, "emit1": "no symbol or setting", "trans": "no symbol or setting",
		"trans(B)": "two labels", "trans(Q,stop)": `no label "Q"`, "trans(start,stop)": "straight from start",
	} {
		if _, err := document.FromText("m.yaml", fmt.Sprintf("%sset: {%q: 1}", twoWords, key)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", key, err, want)
		}
	}
}
