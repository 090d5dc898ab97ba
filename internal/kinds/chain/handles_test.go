package chain_test

import (
	"reflect"
	"testing"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// twoFeatures builds a CRF of three positions, one of whose labels is called x.
func twoFeatures(t *testing.T, weights chain.Source[int]) *chain.Chain {
	t.Helper()
	file, err := modelfile.Parse("m", "labels: [a, x]\nlength: 3\nfeatures: [{name: f, label: a, weight: 1}, {name: g, from: a, to: x, weight: 2}]")
	if err != nil {
		t.Fatal(err)
	}
	c, err := chain.ReadFeaturesAs(file, func(spec chain.FeatureSpec) (*chain.Chain, error) {
		spec.Weights = weights
		return chain.FromFeatures(spec)
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEachFormOfPOwnsItsCellsAlone(t *testing.T) {
	c := twoFeatures(t, chain.Source[int]{})
	for name, want := range map[string]any{
		"P2(x)":        chain.Node{I: 2, Y: 1},
		"P2(a,x)":      chain.Step{I: 2, A: 0, B: 1},
		"P1(a,x)":      chain.Step{I: 1, A: crf.Start, B: 1},
		"P(y3=x,y2=a)": chain.Step{I: 3, A: 0, B: 1},
		"P(a,x,x)":     []int{0, 1, 1},
	} {
		id, err := c.Sheet.Resolve(name)
		if err != nil {
			t.Fatal(err)
		}
		var keys []any
		if key, ok := c.NodeP.Key(id); ok {
			keys = append(keys, key)
		}
		if key, ok := c.StepP.Key(id); ok {
			keys = append(keys, key)
		}
		if key, ok := c.PathP.Key(id); ok {
			keys = append(keys, key)
		}
		if !reflect.DeepEqual(keys, []any{want}) {
			t.Errorf("%s has the keys %v, want only %v", name, keys, want)
		}
	}
	if id, err := c.Sheet.Resolve("P4"); err == nil {
		t.Errorf("P4 is read as %s, though there are three positions", id)
	}
}

func TestWeightsComeFromTheirSource(t *testing.T) {
	frozen := &ws.Frozen{Why: say.S("learned")}
	for name, want := range map[string]struct {
		source                  chain.Source[int]
		input, listed, isFrozen bool
		op                      ws.Op
	}{
		"the file": {input: true, listed: true},
		"derived":  {source: chain.Source[int]{Derive: func(int) ws.Expr { return ws.Const(2) }}, listed: true, op: ws.OpConst},
		"frozen":   {source: chain.Source[int]{Frozen: frozen}, isFrozen: true},
	} {
		c := twoFeatures(t, want.source)
		w := c.Features.W.At(1)
		got := want
		got.input, got.listed = c.Sheet.Input(w) != nil, c.Model.Inputs.Index(w) >= 0
		got.isFrozen, got.op = c.Sheet.Frozen(w) == frozen, c.Sheet.Derive(w).Op
		if got.input != want.input || got.listed != want.listed || got.isFrozen != want.isFrozen || got.op != want.op {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestASourceMayDescribeAndPlaceTheWeights(t *testing.T) {
	c := twoFeatures(t, chain.Source[int]{
		About: say.N,
		Input: func(k int) *ws.Input { return &ws.Input{Line: 70 + k} },
	})
	w := c.Features.W.At(1)
	if about, line := c.Sheet.About(w).EN, c.Sheet.Input(w).Line; about != "1" || line != 71 {
		t.Errorf("%s is about %q, at line %d", w, about, line)
	}
}
