package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"crfx/crf"
	"crfx/crf/train"
)

// synthetic returns sentences in BMES whose words hint at their labels.
func synthetic(seed uint64, size int) []Sentence {
	r := rand.New(rand.NewPCG(seed, 0))
	pieces := []string{"O", "O", "S-X", "B-X E-X", "B-X M-X E-X", "S-Y", "B-Y E-Y"}
	sentences := make([]Sentence, size)
	for k := range sentences {
		s := Sentence{Width: 1}
		for range 1 + r.IntN(8) {
			s.Labels = append(s.Labels, strings.Fields(pieces[r.IntN(len(pieces))])...)
		}
		for _, label := range s.Labels {
			word := fmt.Sprint(label, r.IntN(20))
			if r.IntN(4) == 0 {
				word = fmt.Sprint("w", r.IntN(5))
			}
			s.Cells = append(s.Cells, word)
		}
		sentences[k] = s
	}
	return sentences
}

func built(sentences []Sentence, design Design) (*Model, *train.Data) {
	m, data, err := Build(sentences, design)
	return must(m, err), data
}

func randomWeights(size int) []float64 {
	r, w := rand.New(rand.NewPCG(1, 1)), make([]float64, size)
	for k := range w {
		w[k] = r.NormFloat64()
	}
	return w
}

func designs() []Design {
	macros := must(ParseTemplates("U0:%x[-1,0]\nU1:%x[0,0]/%x[1,0]\nU2:%x[0,0]\nB\nB1:%x[0,0]"))
	return []Design{{}, {Local: true}, {Templates: macros}, {Templates: macros, AllPairs: true, MinCount: 3}, {Templates: macros, Local: true, HashBits: 6}}
}

func TestTaggerChainAndAttributesAgree(t *testing.T) {
	for _, design := range designs() {
		m, data := built(synthetic(1, 60), design)
		m = m.WithWeights(randomWeights(data.Size()))
		tagger, illegal := m.NewTagger(), 0
		for _, s := range synthetic(2, 40) {
			chain := must(m.Chain(s))
			path := must(chain.Viterbi()).Path
			labels := Names(m.Labels, tagger.Tag(&s))
			if math.Abs(chain.Score(indices(m, labels))-chain.Score(path)) > 1e-9 || m.Scheme().Under(crf.BMES).FirstIllegal(indices(m, labels)) > 0 {
				t.Fatalf("%+v: the tagger gives %v, the chain %v", design, labels, Names(m.Labels, path))
			}
			free := must(m.Unconstrained().Chain(s))
			if !slices.Equal(must(free.Viterbi()).Path, path) {
				illegal++
			}
			if sum := attributeScore(m, s, path); !design.Local && math.Abs(sum-free.Score(path)) > 1e-9 {
				t.Fatalf("%+v: the attributes add up to %v, the chain to %v", design, sum, free.Score(path))
			}
		}
		if illegal == 0 {
			t.Errorf("%+v: the constraints were never needed", design)
		}
	}
}

func indices(m *Model, labels []string) (path []int) {
	for _, label := range labels {
		path = append(path, slices.Index(m.Labels, label))
	}
	return path
}

func attributeScore(m *Model, s Sentence, path []int) (sum float64) {
	for i := 1; i <= s.Len(); i++ {
		for _, attribute := range m.Attributes(s, i) {
			for _, w := range attribute.Weights {
				if w.To == path[i-1] && (!w.Edge || w.From == path[i-2]) {
					sum += w.Value
				}
			}
		}
	}
	return sum
}

func TestALargeCorpusHasTheExactObjectiveOnAnyNumberOfThreads(t *testing.T) {
	sentences := synthetic(3, 1500)
	for _, design := range designs() {
		m, data := built(sentences, design)
		w := randomWeights(data.Size())
		o := train.Objective{Data: data, Local: design.Local, Threads: 1}
		p, want := must(o.At(w)), 0.0
		for _, s := range sentences {
			want -= must(must(m.WithWeights(w).Unconstrained().Chain(s)).Infer()).Prob(indices(m, s.Labels)).Log()
		}
		if math.Abs(p.Loss-want) > 1e-9*want {
			t.Errorf("%+v: loss %v, want %v", design, p.Loss, want)
		}
		along := func(step float64) float64 {
			return must(o.At(floats.AddScaledTo(slices.Clone(w), w, step, p.Gradient))).Loss
		}
		if slope, want := (along(1e-7)-along(-1e-7))/2e-7, floats.Dot(p.Gradient, p.Gradient); math.Abs(slope-want) > 1e-5*want {
			t.Errorf("%+v: slope %v, want %v", design, slope, want)
		}
		if o.Threads = 0; must(o.At(w)).Loss != p.Loss || !slices.Equal(must(o.At(w)).Gradient, p.Gradient) {
			t.Errorf("%+v: the result depends on the threads", design)
		}
	}
}

func TestEveryMethodLearnsACorpus(t *testing.T) {
	m, data := built(synthetic(1, 150), Design{})
	test := synthetic(2, 100)
	accuracy := m.Accuracy(test)
	losses := map[train.Method]float64{}
	for _, method := range []train.Method{train.LBFGS, train.SGD, train.AveragedPerceptron} {
		for _, l1 := range []float64{0, 0.3} {
			settings := train.Settings{Method: method, Iterations: 60, Batch: 1 + int(10*l1), Seed: 1}
			result := must(train.Run(t.Context(), train.Objective{Data: data, L2: 1, L1: l1}, make([]float64, data.Size()), settings, nil))
			trained := m.WithWeights(result.Weights)
			if got := trained.Evaluate(test).Accuracy(); got < 0.85 || got != accuracy(result.Weights) {
				t.Errorf("%s: accuracy %v and %v", method, got, accuracy(result.Weights))
			}
			if _, kept := trained.compact().Size(); l1 > 0 && kept > data.Size()/2 && !method.IsPerceptron() {
				t.Errorf("%s: L1 kept %d of %d weights", method, kept, data.Size())
			}
			losses[method] += result.Loss
		}
	}
	if losses[train.SGD] > 1.02*losses[train.LBFGS] {
		t.Errorf("losses %v", losses)
	}
}

func TestTheHMMIsADistribution(t *testing.T) {
	sentences := must(NewReader(strings.NewReader("a X\nb Y\n\na X\n\nb X\n"), Source{}).ReadAll())
	m := must(CountHMM(sentences, Reading{}, Origin{}))
	// π(X) = 3.1/3.2; b(a|X) = (2 + 2/3)/(3 + 2); X ends with 2.1/3.3.
	if got, want := must(m.Chain(FromWords([]string{"a"}))).Weight([]int{0}).Float64(), 3.1/3.2*(2+2.0/3)/5*2.1/3.3; math.Abs(got-want) > 1e-12 {
		t.Errorf("P(a, X) = %v, want %v", got, want)
	}
	total := 0.0
	for n := 1; n <= 8; n++ {
		for words := range crf.AllPaths(n, 3) {
			total += must(must(m.Chain(FromWords(Names([]string{"a", "b", "unseen"}, words)))).Infer()).Z.Float64()
		}
	}
	if total > 1 || total < 0.9999 {
		t.Errorf("all sentences together have %v", total)
	}
}

func TestAModelSurvivesItsFileAndDamageDoesNot(t *testing.T) {
	m, data := built(synthetic(1, 2), Design{})
	w := randomWeights(data.Size())
	clear(w[10:40])
	m = m.WithWeights(w)
	var file bytes.Buffer
	if err := m.Write(&file); err != nil || !IsModel(file.Bytes()[:SniffLength]) || IsModel([]byte("labels: [1, 2]")) {
		t.Fatal("the file is not told from others", err)
	}
	whole := file.Bytes()
	back := must(ReadModel(bytes.NewReader(whole)))
	want := slices.DeleteFunc(slices.Collect(m.Weights()), func(w Weight) bool { return w.Value == 0 })
	if !slices.Equal(slices.Collect(back.Weights()), want) || back.Rule != crf.BMES {
		t.Error("the model came back changed")
	}
	if adopted, taken := m.Adopt(back); !slices.Equal(adopted, w) || taken != len(w)-30 {
		t.Errorf("took %d of %d weights", taken, len(w))
	}
	problem := func(content []byte) Problem {
		_, err := ReadModel(bytes.NewReader(content))
		if e, ok := errors.AsType[*Error](err); ok {
			return e.Problem
		}
		return ""
	}
	for k := 6; k < len(whole); k += 1 + k/20 {
		flipped := slices.Clone(whole)
		flipped[k] ^= 0x40
		if problem(whole[:k]) != CutShort || problem(flipped) != Damaged {
			t.Fatalf("byte %d: cut %q, flipped %q", k, problem(whole[:k]), problem(flipped))
		}
	}
}

const crfppModel = "version: 100\ncost-factor: 2\nmaxid: 8\nxsize: 1\n\nB\nI\n\nU:%x[-1,0]\nB\n\n4 B\n2 U:_B-1\n0 U:a\n\n1\n2\n3\n4\n5\n6\n7\n8\n"

func TestCRFPPTextModels(t *testing.T) {
	const text = crfppModel
	m := must(ReadModel(strings.NewReader(text)))
	if got := must(m.Chain(FromWords([]string{"a", "b"}))).Score([]int{1, 0}); got != 2*(4+1+7) || m.Transitions().At(0, 1) != 12 {
		t.Errorf("score %v, transitions %v", got, m.Transitions())
	}
	for broken, want := range map[string]Problem{
		text[:len(text)-4]: CutShort, text[:70]: CutShort, strings.Replace(text, "4 B", "6 B", 1): Damaged, strings.Replace(text, "\n7", "\nnan", 1): Damaged,
	} {
		_, err := ReadModel(strings.NewReader(broken))
		if e, ok := errors.AsType[*Error](err); !ok || e.Problem != want {
			t.Errorf("%q: %v, want %v", broken, err, want)
		}
	}
}
