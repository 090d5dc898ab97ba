package trained

import (
	"slices"

	"crfx/crf/corpus"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// feature is an attribute paired with labels.
type feature struct {
	attribute string
	labels    labelling
}

func featureOf(w corpus.Weight) feature {
	if w.Edge {
		return feature{w.Attribute, labelling{w.From, w.To}}
	}
	return feature{w.Attribute, labelling{w.To}}
}

// featureIndex is the index of w(word=Paris,B-LOC) and w(B,O,B-LOC).
type featureIndex struct{ t *tagger }

// Parse implements [ws.Index].
func (ix featureIndex) Parse(typed ws.Typed) (feature, error) { return ix.parse(typed, 1, 2) }

// parse reads an attribute and then so many labellings, run together, of up to longest labels each.
func (ix featureIndex) parse(typed ws.Typed, labellings, longest int) (feature, error) {
	args := arguments(typed)
	if count := len(args) - 1; count < 1 || count%labellings != 0 || count > labellings*longest {
		return feature{}, say.Fail("it takes an attribute and its labels, as the Weights lesson shows them",
			"它要带一个属性及其标记，写法见“权值”一课")
	}
	f := feature{attribute: args[0]}
	for _, label := range args[1:] {
		y, err := ix.t.labels.Find(label)
		if err != nil {
			return feature{}, err
		}
		f.labels = append(f.labels, y)
	}
	if ix.t.WeightsOf(f.attribute, len(f.labels) > labellings) == nil {
		return feature{}, say.Fail("the model has no weight for the attribute {1}", "模型中没有属性 {1} 的权值", say.Quote(f.attribute))
	}
	return f, nil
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

// Spell implements [ws.Index].
func (ix featureIndex) Spell(f feature) ws.ID {
	return ws.ID{Pos: ws.NoPos, Args: ws.Quote(f.attribute) + "," + ws.JoinArgs(corpus.Names(ix.t.Labels, f.labels))}
}

// Key implements [ws.Index].
func (ix featureIndex) Key(id ws.ID) (feature, bool) {
	args := id.List()
	if len(args) < 2 {
		return feature{}, false
	}
	f := feature{attribute: args[0]}
	for _, label := range args[1:] {
		y, _ := ix.t.labels.Index(label)
		f.labels = append(f.labels, y)
	}
	return f, true
}

// ballot is an attribute between two labellings of the same length.
type ballot struct {
	attribute    string
	ours, theirs labelling
}

// ballotIndex is the index of vote(word=Paris,B-LOC,O), which names the labels of one side and then those of the other.
type ballotIndex struct{ features featureIndex }

func halved(f feature) ballot {
	half := len(f.labels) / 2
	return ballot{f.attribute, f.labels[:half], f.labels[half:]}
}

// Parse implements [ws.Index].
func (ix ballotIndex) Parse(typed ws.Typed) (ballot, error) {
	both, err := ix.features.parse(typed, 2, mostSteps+1)
	return halved(both), err
}

// Spell implements [ws.Index].
func (ix ballotIndex) Spell(b ballot) ws.ID {
	return ix.features.Spell(feature{b.attribute, slices.Concat(b.ours, b.theirs)})
}

// Key implements [ws.Index].
func (ix ballotIndex) Key(id ws.ID) (ballot, bool) {
	both, ok := ix.features.Key(id)
	return halved(both), ok
}

// mistakeIndex is the index of error1, error2 and so on. There may be none.
type mistakeIndex struct{ ws.Positions }

// Parse implements [ws.Index].
func (ix mistakeIndex) Parse(typed ws.Typed) (int, error) {
	if typed.Pos < ix.First || typed.Pos > ix.Last {
		count := say.Count(ix.Last, "sentence is", "sentences are", "个")
		return 0, say.Fail("{1} tagged wrongly, numbered from error1", "被标错的句子有 {1}，从 error1 起编号", count)
	}
	return typed.Pos, nil
}
