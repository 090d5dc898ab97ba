package trained

import (
	"math"
	"slices"
	"strings"

	"crfx/crf"
	"crfx/crf/corpus"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// labelling is what an attribute is paired with: one label, the two of a step, or those of several steps in a row.
type labelling []int

func labellingOf(w corpus.Weight) labelling {
	if w.Edge {
		return labelling{w.From, w.To}
	}
	return labelling{w.To}
}

// among returns the place of the labelling's weight among an attribute's, or −1.
func (l labelling) among(weights []corpus.Weight) int {
	return slices.IndexFunc(weights, func(w corpus.Weight) bool { return w.To == l[len(l)-1] && (!w.Edge || w.From == l[0]) })
}

// weight returns the labelling's weight, which is 0 if training never paired it with the attribute.
func (l labelling) weight(weights []corpus.Weight) float64 {
	if len(l) > 2 {
		return l[:2].weight(weights) + l[1:].weight(weights)
	}
	if k := l.among(weights); k >= 0 {
		return weights[k].Value
	}
	return 0
}

// spell writes B-NP, or B-NP→I-NP.
func (t *tagger) spell(l labelling) say.Text {
	return say.S(strings.Join(corpus.Names(t.Labels, l), "→"))
}

// cell returns the ID of w(attribute,B-NP), or of a vote between two labellings.
func (t *tagger) cell(name, attribute string, labellings ...labelling) ws.ID {
	return ws.Named(name, append([]string{attribute}, corpus.Names(t.Labels, slices.Concat(labellings...))...)...)
}

// weightOf returns an attribute's weight with a labelling, which over several steps is a sum.
func (t *tagger) weightOf(attribute string, l labelling, role ws.Role) ws.Expr {
	if len(l) <= 2 {
		return ws.Ref(t.cell("w", attribute, l), role)
	}
	return ws.Over(ws.OpSum, len(l)-1, func(k int) ws.Expr { return t.weightOf(attribute, l[k:k+2], role) })
}

// find reads an attribute and the labels of so many labellings after it. Only the two of a vote may run over several steps.
func (t *tagger) find(args []string, labellings int) (weights []corpus.Weight, labels labelling, err error) {
	if count := len(args) - 1; count < 1 || count%labellings != 0 || (labellings == 1 && count > 2) || count > 2*(mostSteps+1) {
		return nil, nil, say.Fail("it takes an attribute and its labels, as the Weights lesson shows them", "它要带一个属性及其标记，写法见“权值”一课")
	}
	for _, typed := range args[1:] {
		y, err := t.labels.Find(typed)
		if err != nil {
			return nil, nil, err
		}
		labels = append(labels, y)
	}
	if weights = t.WeightsOf(args[0], len(labels) > labellings); weights == nil {
		err = say.Fail("the model has no weight for the attribute {1}", "模型中没有属性 {1} 的权值", say.Quote(args[0]))
	}
	return weights, labels, err
}

// arguments returns what was typed in the brackets. An attribute such as word=Paris needs no quotation marks.
func arguments(typed ws.Typed) []string {
	args := typed.Values()
	if len(args) > 0 && typed.Args[0].Key != "" {
		args[0] = typed.Args[0].Key + "=" + args[0]
		if !slices.ContainsFunc(typed.Args[1:], func(arg ws.Arg) bool { return arg.Key != "" }) {
			typed.Understood(ws.Keys)
		}
	}
	return args
}

// readChanges applies the weights under "set".
func (t *tagger) readChanges() {
	set := t.file.Get("set")
	if !set.IsMap() {
		return
	}
	var changes []corpus.Weight
	for _, pair := range set.Pairs() {
		typed, err := ws.Parse(pair.Key.Text())
		if err != nil || typed.Name != "w" || !typed.HasOnly(ws.Arguments|ws.Keys) {
			continue
		}
		weights, labels, err := t.find(arguments(typed), 1)
		if err == nil && labels.among(weights) < 0 {
			err = say.Fail("training never saw this attribute with {1}, so there is no weight to change", "训练时这个属性从未与 {1} 一起出现，所以没有可修改的权值", t.spell(labels))
		}
		if pair.Key.Refuse(err); err != nil {
			return
		}
		w := weights[labels.among(weights)]
		node := t.file.CellSetting(pair.Key, t.weightCell(w))
		if w.Value = node.Number().Float64(); math.Abs(w.Value) > largestWeight {
			node.Fail("a trained model's weight lies between -1e6 and 1e6", "训练好的模型的权值应在 -1e6 与 1e6 之间")
		}
		changes = append(changes, w)
	}
	if changes != nil {
		t.Model = t.Reweighted(changes)
	}
}

// largestWeight keeps a step's sum of weights within a score's range.
const largestWeight = 1e6

// addWeights adds w(attribute,label), and vote(attribute,one,other), which is the first's weight less the second's.
func (t *tagger) addWeights() {
	resolve := func(name string, labellings int) func(ws.Typed) (ws.ID, error) {
		return func(typed ws.Typed) (ws.ID, error) {
			args := arguments(typed)
			_, labels, err := t.find(args, labellings)
			if err != nil {
				return ws.ID{}, err
			}
			return t.cell(name, args[0], labels), nil
		}
	}
	value := func(id ws.ID) (weight float64, exists bool) {
		weights, labels, _ := t.find(id.List(), 1)
		return labels.weight(weights), labels.among(weights) >= 0
	}
	t.sheet.Families["w"] = ws.Untyped{
		Resolve: resolve("w", 1),
		Value: func(id ws.ID) ws.Value {
			weight, _ := value(id)
			return ws.Float(weight)
		},
		About: func(id ws.ID) say.Text {
			attribute, labels := say.S(id.List()[0]), say.S(strings.Join(id.List()[1:], "→"))
			if _, exists := value(id); !exists {
				return say.T("no weight was learned for {1} with {2}", "没有学到 {1} 与 {2} 的权值", attribute, labels)
			}
			return say.T("the weight of {1} with {2}", "属性 {1} 与 {2} 的权值", attribute, labels)
		},
		Input: func(id ws.ID) *ws.Input {
			weight, exists := value(id)
			if !exists {
				return nil
			}
			return t.file.NumberInput(crf.Float(weight), 0.1, math.Inf(-1), t.file.SettingKeys(id)...)
		},
	}
	sides := func(id ws.ID) (one, other labelling) {
		_, labels, _ := t.find(id.List(), 2)
		return labels[:len(labels)/2], labels[len(labels)/2:]
	}
	t.sheet.Families["vote"] = ws.Untyped{
		Resolve: resolve("vote", 2),
		Derive: func(id ws.ID) ws.Expr {
			one, other := sides(id)
			return ws.Apply(ws.OpDifference, t.weightOf(id.List()[0], one, ws.Feature), t.weightOf(id.List()[0], other, ws.Edge))
		},
		About: func(id ws.ID) say.Text {
			one, other := sides(id)
			return say.T("its weight for {1}, less {2}", "它对 {1} 与对 {2} 的权值之差", t.spell(one), t.spell(other))
		},
	}
}
