package learn

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/crf/train"
	"crfx/internal/arith"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// knob is a setting of learning: an input cell that is kept under the file's key "set".
type knob struct {
	id    ws.ID
	stem  string
	about say.Text
	// Its value is one of the words or, if most is not 0, a number from least to most.
	words       []string
	least, most float64
	whole       bool
	// passing marks a choice of what to look at.
	passing bool

	word   string
	number float64
	line   int
	keys   []string // that lead to it, if the file gives it for each method
}

const auto = "auto"

// The settings' cells. A name that ends in a digit is a cell at that position.
var (
	methodID     = ws.Named("method")
	stepID       = ws.Named("step")
	l2ID         = ws.At("l", 2)
	l1ID         = ws.At("l", 1)
	iterationsID = ws.Named("iterations")
	batchID      = ws.Named("batch")
	epsilonID    = ws.Named("epsilon")
	afterID      = ws.Named("after")
	seedID       = ws.Named("seed")
	smoothingID  = ws.Named("smoothing")
	headsID      = ws.Named("heads")
	tailsID      = ws.Named("tails")
)

// mostIterations bounds the updates that may be asked for.
const mostIterations = 1_000_000

func commonKnobs(methods []string) knobs {
	return knobs{
		{id: methodID, words: methods, word: methods[0], about: say.T("the way to learn", "学习方法")},
		{id: iterationsID, words: []string{auto}, word: auto, number: steppedUpdates, least: 1, most: mostIterations, whole: true,
			about: say.T("the most updates to make", "最多更新多少次")},
		{id: afterID, words: []string{"last"}, most: mostIterations, whole: true, passing: true,
			about: say.T("the update that the other lessons show", "其他各课显示第几次更新之后的模型")},
	}
}

// Methods lists the values of the setting "method": a CRF's or MEMM's, then an HMM's.
func Methods() []string { return append(weightMethods(), Counting, BaumWelch) }

func weightMethods() (names []string) {
	for _, method := range train.Methods() {
		names = append(names, string(method))
	}
	return names
}

func weightKnobs() knobs {
	const most = 1e6
	return append(commonKnobs(weightMethods()), knobs{
		{id: stepID, stem: "η", words: []string{auto}, word: auto, number: 0.1, least: 1e-12, most: most,
			about: say.T("the step size", "步长（学习率）")},
		{id: l2ID, most: most, about: say.T("the strength of the penalty ½‖w‖²", "正则化项 ½‖w‖² 的系数")},
		{id: l1ID, most: most, about: say.T("the strength of the penalty ‖w‖₁", "正则化项 ‖w‖₁ 的系数")},
		{id: batchID, number: 1, least: 1, most: most, whole: true, about: say.T("how many sequences make one step of sgd", "sgd 每一步用几个序列")},
		{id: epsilonID, stem: "ε", number: 0.01, least: 1e-12, most: 100, passing: true,
			about: say.T("how far the gradient check moves a weight", "梯度检验中权值的改变量")},
	}...)
}

type knobs []*knob

func (all knobs) get(id ws.ID) *knob {
	if k := slices.IndexFunc(all, func(k *knob) bool { return k.id == id }); k >= 0 {
		return all[k]
	}
	return nil
}

// amount returns a setting's number, or 0 for a word.
func (all knobs) amount(id ws.ID) float64 {
	if k := all.get(id); k.word == "" {
		return k.number
	}
	return 0
}

func (all knobs) method() string { return all.get(methodID).word }

// read takes the settings from a file. Any but the method may be given for each method, as in {gd: 0.1}.
func (all knobs) read(file *modelfile.File) {
	for _, k := range all {
		node := file.Setting(k.id.String())
		if node.IsMap() && k.id != methodID {
			node.Only(all.get(methodID).words...)
			node, k.keys = node.Get(all.method()), []string{"set", k.id.String(), all.method()}
		}
		if node.Exists() {
			read, err := k.parse(node.Text())
			node.Refuse(err)
			*k, k.line = read, node.Line()
		}
	}
}

var joiners = strings.NewReplacer("-", "", "_", "", " ", "", "–", "")

// parse returns the knob with the value that was typed.
func (k knob) parse(typed string) (knob, error) {
	name := say.S(k.id.String())
	for _, word := range k.words {
		if strings.EqualFold(joiners.Replace(word), joiners.Replace(arith.Fold(typed))) {
			k.word = word
			return k, nil
		}
	}
	if k.most == 0 {
		return k, say.Fail("this kind of model has no {1} {2}. Its choices are {3}.", "这种模型的 {1} 不能是 {2}。可以写 {3}。", name, say.Quote(typed),
			say.Enumerate(k.words))
	}
	number, err := arith.Number(typed)
	if x := number.Float64(); err == nil && x >= k.least && x <= k.most && (!k.whole || x == math.Trunc(x)) {
		k.word, k.number = "", x
		return k, nil
	}
	noun := say.T("a number", "数")
	if k.whole {
		noun = say.T("a whole number", "整数")
	}
	wanted := say.T("{1} from {2} to {3}", "{2} 到 {3} 之间的{1}", noun, figure(k.least), figure(k.most))
	if k.words != nil {
		wanted = say.T("{1}, or {2}", "{1}，或者 {2}", wanted, say.S(k.words[0]))
	}
	return k, say.Fail("{1} should be {2}, not {3}", "{1} 应当是 {2}，而不是 {3}", name, wanted, say.Quote(typed))
}

func figure(x float64) say.Text { return say.S(crf.Float(x).String()) }

func (k knob) text() string {
	switch {
	case k.word != "":
		return k.word
	case k.whole:
		return strconv.Itoa(int(k.number))
	}
	return figure(k.number).EN
}

// nudge goes round the words, counts a whole number, and takes any other through 0.1, 0.2, 0.5, 1.
func (k knob) nudge(direction int) string {
	const smallest = 0.01 // next to 0
	switch {
	case k.most == 0:
		return k.words[(slices.Index(k.words, k.word)+direction+len(k.words))%len(k.words)]
	case k.whole:
		k.number += float64(direction)
	case k.word != "":
	case k.number == 0:
		k.number = smallest * float64(direction)
	case k.least == 0 && k.number <= smallest && direction < 0:
		k.number = 0
	default:
		decade := math.Pow10(int(math.Floor(math.Log10(k.number) + 1e-9)))
		rungs := []float64{0.5, 1, 2, 5, 10}
		if direction < 0 {
			slices.Reverse(rungs)
		}
		k.number = decade * rungs[slices.IndexFunc(rungs, func(rung float64) bool { return (rung-k.number/decade)*float64(direction) > 1e-6 })]
	}
	k.word, k.number = "", min(max(k.number, k.least), k.most)
	return k.text()
}

func (k *knob) input() *ws.Input {
	write := func(typed string) (string, error) {
		read, err := k.parse(typed)
		return read.text(), err
	}
	return &ws.Input{Text: k.text(), Line: k.line, Keys: k.keys, Nudge: k.nudge, Write: write, Passing: k.passing, Selects: k.id == methodID}
}

func (all knobs) addTo(c *chain.Chain) {
	ids := make([]ws.ID, len(all))
	for place, k := range all {
		ids[place] = k.id
		c.Sheet.Families[k.id.Name] = ws.Untyped{
			Stem: k.stem, Resolve: ws.Plainly(k.id.Name),
			About: func(id ws.ID) say.Text { return all.get(id).about },
			Input: func(id ws.ID) *ws.Input { return all.get(id).input() },
			Value: func(id ws.ID) ws.Value {
				if word := all.get(id).word; word != "" {
					return ws.Phrase{Plain: word}
				}
				return ws.Float(all.get(id).number)
			},
		}
	}
	c.Model.Inputs = c.Model.Inputs.Then(ws.Listed(ids...))
	if all.get(l2ID) == nil {
		return
	}
	c.Sheet.Aliases = append(c.Sheet.Aliases, eta)
	// The penalties are L1 and L2 on screen, because the book's λ₁ and λ₂ are weights.
	c.Amend(l2ID.Name, func(f *ws.Untyped) {
		f.Shown = func(id ws.ID) string { return strings.ToUpper(id.String()) }
		f.Resolve = func(t ws.Typed) (ws.ID, error) {
			if (t.Pos != 1 && t.Pos != 2) || len(t.Args) > 0 {
				return ws.ID{}, say.Fail("the penalties are l1 and l2", "正则化系数是 l1 和 l2")
			}
			return ws.At(l2ID.Name, t.Pos), nil
		}
	})
}

// eta resolves η, as the screen writes the step size.
func eta(t ws.Typed) (ws.ID, bool) {
	return stepID, strings.EqualFold(t.Name, "eta") && t.Pos == ws.NoPos && len(t.Args) == 0
}

// Setting returns the cell of a model's setting, even if a feature has the same name.
func Setting(model *lesson.Model, name string) (ws.ID, error) {
	if _, err := model.Lesson(lessonName); err != nil {
		return ws.ID{}, errCannotLearn
	}
	if id, err := model.Sheet.Resolve(name); err == nil && id.String() == name {
		return id, nil
	}
	return ws.ID{}, say.Fail("an HMM learns by counting or by Baum–Welch, which have no use for {1}", "HMM 用计数法或 Baum–Welch 算法学习，用不到 {1}", say.S(name))
}
