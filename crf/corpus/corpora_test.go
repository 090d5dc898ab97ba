package corpus

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"crfx/crf/train"
)

// published returns a file of the folder of corpora that CRFX_CORPORA names, and skips the test without it.
func published(t testing.TB, name string) []byte {
	folder := os.Getenv("CRFX_CORPORA")
	if folder == "" {
		t.Skip("CRFX_CORPORA is not set")
	}
	return must(os.ReadFile(filepath.Join(folder, name)))
}

func publishedSentences(t testing.TB, name string) []Sentence {
	return must(NewReader(bytes.NewReader(published(t, name)), Source{}).ReadAll())
}

func chunker(t testing.TB) (*Model, *train.Data) {
	return built(publishedSentences(t, "conll2000/train.txt"), Design{Templates: must(ParseTemplates(string(published(t, "chunking.template"))))})
}

func TestTheChunkerHasCRFsuitesFeatures(t *testing.T) {
	_, data := chunker(t)
	if loss := must(train.Objective{Data: data}.At(make([]float64, data.Size()))).Loss; data.Size() != 456468 || math.Abs(loss-654457.1455) > 1e-3 {
		t.Errorf("%d weights, loss %v", data.Size(), loss)
	}
}

func TestMarginalsAreThoseOfCRFPP(t *testing.T) {
	m := must(ReadModel(bytes.NewReader(published(t, "crfpp/model.txt"))))
	blocks := strings.Split(string(published(t, "crfpp/marginals.txt")), "\n\n")
	for k, s := range publishedSentences(t, "crfpp/input.txt") {
		p := must(must(m.Chain(s)).Infer())
		for i, line := range strings.Split(blocks[k], "\n")[1:] {
			for y, field := range strings.Fields(line)[3:] {
				if want := must(strconv.ParseFloat(field[2:], 64)); math.Abs(p.Node(i+1, y).Float64()-want) > 2e-6 {
					t.Errorf("sentence %d: P%d(%d) = %v, want %v", k, i+1, y, p.Node(i+1, y), want)
				}
			}
		}
	}
}

func trainedChunker(b *testing.B, iterations int) *Model {
	m, data := chunker(b)
	return m.WithWeights(must(train.Run(b.Context(), train.Objective{Data: data, L2: 1}, make([]float64, data.Size()), train.Settings{Method: train.SGD, Step: 0.1, Iterations: iterations}, nil)).Weights)
}

func BenchmarkBuild(b *testing.B) {
	for b.Loop() {
		chunker(b)
	}
}

func BenchmarkTrain(b *testing.B) {
	_, data := chunker(b)
	for b.Loop() {
		result := must(train.Run(b.Context(), train.Objective{Data: data, L2: 1, Threads: 1}, make([]float64, data.Size()), train.Settings{Iterations: 20}, nil))
		b.ReportMetric(float64(result.Passes), "passes")
	}
}

func BenchmarkTag(b *testing.B) {
	tagger, test := trainedChunker(b, 2).NewTagger(), publishedSentences(b, "conll2000/test.txt")
	for b.Loop() {
		for k := range test {
			tagger.Tag(&test[k])
		}
	}
	b.ReportMetric(float64(b.N*Tokens(test))/b.Elapsed().Seconds(), "tokens/s")
}

func BenchmarkReadModel(b *testing.B) {
	var file bytes.Buffer
	if err := trainedChunker(b, 1).Write(&file); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		must(ReadModel(bytes.NewReader(file.Bytes())))
	}
}
