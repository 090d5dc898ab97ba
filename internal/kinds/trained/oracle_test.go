package trained_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"crfx/crf/corpus"
	"crfx/internal/document"
	"crfx/internal/modeltest"
	ws "crfx/internal/worksheet"
)

// plainModel is a model of a word's and a transition's template, scored by plain loops over its list of weights.
type plainModel struct {
	labels  []string
	weights map[string]float64 // by "attribute label" or "attribute label label"
	doc     *document.Document
}

var sentence = []string{"Ada", "visited", "Paris"}

func trainPlainModel(t *testing.T, local bool) plainModel {
	model, path, _ := learn(t, &corpus.Design{Local: local, Templates: check(corpus.ParseTemplates("U0:%x[0,0]\nB\n"))})
	m := plainModel{labels: model.Labels, weights: map[string]float64{}}
	for w := range model.Weights() {
		if w.Edge {
			m.weights[w.Attribute+" "+m.labels[w.From]+" "+m.labels[w.To]] = w.Value
		} else {
			m.weights[w.Attribute+" "+m.labels[w.To]] = w.Value
		}
	}
	m.doc = check(check(check(document.Open(path, nil)).Set("x", strings.Join(sentence, " "))).Set("legal", "no"))
	return m
}

func (m plainModel) word(i int, b string) float64 { return m.weights["U0:"+sentence[i-1]+" "+b] }

func (m plainModel) move(a, b string) float64 { return m.weights["B "+a+" "+b] }

// logNorm is ln Σ_b exp of the score of a → b at position i+1.
func (m plainModel) logNorm(i int, a string) float64 {
	var sum float64
	for _, b := range m.labels {
		sum += math.Exp(m.word(i+1, b) + m.move(a, b))
	}
	return math.Log(sum)
}

func (m plainModel) expect(t *testing.T, want float64, name string, args ...any) {
	t.Helper()
	cell := fmt.Sprintf(name, args...)
	if got := modeltest.Number(t, m.doc.Model, cell); !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s = %g, and by plain loops %g", cell, got, want)
	}
}

func TestAVoteIsOneSidesWeightsLessTheOthers(t *testing.T) {
	m := trainPlainModel(t, false)
	if m.word(3, "B-LOC") == 0 || m.move("B-PER", "I-PER") == 0 {
		t.Fatalf("the weights go by other names: %v", m.weights)
	}
	for _, a := range m.labels {
		for _, b := range m.labels {
			m.expect(t, m.word(3, a)-m.word(3, b), `vote("U0:Paris",%s,%s)`, a, b)
			m.expect(t, m.move(a, b)-m.move("O", a), "vote(B,%s,%s,O,%s)", a, b, a)
			m.expect(t, m.move("O", a)+m.move(a, b)-m.move(b, "O")-m.move("O", a), "vote(B,O,%s,%s,%s,O,%s)", a, b, b, a)
		}
	}
}

func TestAMEMMsLocalNormalisers(t *testing.T) {
	m := trainPlainModel(t, true)
	m.expect(t, m.logNorm(0, "start"), "lognorm0(start)")
	for i := 1; i < len(sentence); i++ {
		for _, a := range m.labels {
			m.expect(t, m.logNorm(i, a), "lognorm%d(%s)", i, a)
		}
	}
	sheet := m.doc.Model.Sheet
	if traits := sheet.Traits(check(sheet.Resolve("lognorm1(O)"))); traits != (ws.Traits{Logarithm: true}) {
		t.Errorf("lognorm has the traits %+v", traits)
	}
}

func TestMarginsAgreeWithEnumeration(t *testing.T) {
	for _, local := range []bool{false, true} {
		m := trainPlainModel(t, local)
		best, highest := math.Inf(-1), map[string]float64{} // by position and label
		for _, a := range m.labels {
			for _, b := range m.labels {
				for _, c := range m.labels {
					score := m.word(1, a) + m.move(a, b) + m.word(2, b) + m.move(b, c) + m.word(3, c)
					if local {
						score -= m.logNorm(0, "start") + m.logNorm(1, a) + m.logNorm(2, b)
					}
					best = max(best, score)
					for _, node := range []string{"1" + a, "2" + b, "3" + c} {
						if known, ok := highest[node]; !ok || score > known {
							highest[node] = score
						}
					}
				}
			}
		}
		for i := 1; i <= len(sentence); i++ {
			margin := math.Inf(1)
			for _, y := range m.labels {
				if gap := best - highest[fmt.Sprint(i)+y]; gap > 0 {
					margin = min(margin, gap)
				}
			}
			m.expect(t, margin, "margin%d", i)
		}
	}
}
