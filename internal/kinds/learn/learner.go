package learn

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"crfx/crf"
	"crfx/crf/corpus"
	"crfx/crf/train"
	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/memm"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// learner is a CRF or a MEMM, given by features, with data to learn their weights from.
type learner struct {
	course
	constraint chain.Constraint
	*problem
	x []string
	n int
	// characters says that the tokens are Chinese characters, not words.
	characters bool

	start []float64

	templates  []corpus.Template
	derived    []corpus.Derived
	allPairs   bool
	experiment *experiment

	trace func() *task.Stream[*update, ending]
	trials
	assessed   func(k int) *task.Value[*assessment]
	curvatures func(updateAndFeature [2]int) *task.Value[[]crf.Wide] // the Hessian's columns
}

// keys are the top-level keys that only a model which learns has.
var keys = []string{"data", "templates", "pairs", "weights", "test", "experiment"}

// Wanted reports whether a CRF's or MEMM's file is one for [ReadCRF] or [ReadMEMM].
func Wanted(file *modelfile.File) bool {
	has := func(key string) bool { return file.Get(key).Exists() }
	return slices.ContainsFunc(keys, has) && !has("matrices") && !has("emissions")
}

// ReadCRF reads a CRF that has data.
func ReadCRF(file *modelfile.File) (*chain.Chain, error) { return read(file, false) }

// ReadMEMM reads a MEMM that has data.
func ReadMEMM(file *modelfile.File) (*chain.Chain, error) { return read(file, true) }

func read(file *modelfile.File, local bool) (*chain.Chain, error) {
	l, err := readLearner(file, local)
	if err != nil {
		return nil, err
	}
	showAfter(&l.course, l.trace)
	root, err := l.chain(file, l.shown, nil)
	if err != nil {
		return nil, err
	}
	l.attach(root)
	l.constraint.Attach(root)
	l.addCells(stage{Chain: root, k: l.shown})
	l.freeze("w")
	root.Sheet.Variants = append(root.Sheet.Variants, averaged)
	root.Model.Lessons = append(root.Model.Lessons, l.lesson())
	return root, nil
}

func readLearner(file *modelfile.File, local bool) (*learner, error) {
	file.Root().Only(slices.Concat(chain.FeatureKeys, keys[1:])...)
	m := &material{file: file, labels: file.Labels(), knobs: weightKnobs()}
	l := &learner{course: course{material: m}, problem: &problem{given: m, local: local}}
	l.model.Labels = len(l.labels.All)
	if l.readData(); file.Err() != nil {
		return nil, file.Err()
	}
	templated := file.Get("templates").Exists()
	if file.Get("features").Exists() || !templated {
		l.model.Features = file.Features(l.labels, l.n)
	}
	l.constraint = chain.ReadConstraint(file, l.labels.All)
	l.model.Features = append(l.model.Features, l.constraint.Features(l.model.Labels)...)
	if templated {
		l.expandTemplates()
	}
	for _, key := range []string{"pairs", "weights"} {
		if node := file.Get(key); node.Exists() && !templated {
			node.Fail("\"{1}\" is about the features that templates give, and there is no \"templates\"", "“{1}” 针对的是模板产生的特征，但文件中没有 “templates”", say.S(key))
		}
	}
	size := len(l.model.Features)
	if file.Get("features").CheckSize(size, 1); size*(len(l.data)+len(l.test)) > mostPairings {
		file.Get("data").Fail("{1} features × {2} is past the limit of {3}. {4}", "{1} 个特征 × {2}超过了 {3} 的上限。{4}",
			say.N(size), sequences(len(l.data)+len(l.test)), say.N(mostPairings), useACorpus)
	}
	l.start = train.Weights(l.model)
	l.survey, l.trace = task.NewValue(l.file.Work, task.Unknown, l.makeSurvey), sync.OnceValue(l.makeTrace)
	l.settle, l.build = func(k int) (int, error) { return settle(l.trace(), k, l.explain) }, l.inner
	l.planAssessments()
	l.planTrials()
	return l, file.Err()
}

// readData reads the sentence, the data and the settings. Without a sentence, the data's first is shown.
func (l *learner) readData() {
	file := l.file
	if !file.Get("data").Exists() {
		file.Get("data").Fail("there is no \"data\" to learn from. List it as in \"data: [{x: some words, y: their labels}]\".",
			"没有可供学习的 “data”。请照 “data: [{x: 若干个 词, y: 它们的 标记}]” 的样子列出。")
	}
	if file.Get("x").Exists() || file.Get("length").Exists() {
		l.x, l.n = file.Observations(l.model.Labels)
	}
	l.data = readItems(file, "data", l.labels, l.x, modelfile.Node.Sentence)
	l.test = readItems(file, "test", l.labels, l.x, modelfile.Node.Sentence)
	for _, it := range slices.Concat(l.data, l.test) {
		if it.y == nil {
			file.At(it.countKeys[:2]...).Fail("this entry needs its labels, under y: only an HMM learns without them", "这一项缺少标记 y：只有 HMM 能在没有标记时学习")
		}
	}
	node := file.Get("experiment")
	if node.Exists() {
		l.experiment = readExperiment(node, l.data)
		if l.test != nil {
			node.Fail("an experiment draws its own test sequences, so leave \"test\" out of the file's top level", "实验会自己抽取测试序列，请删去文件顶层的 “test”")
		}
	}
	if l.knobs.read(file); file.Err() != nil {
		return
	}
	l.noteIdleSettings()
	if l.n == 0 {
		l.x, l.n = l.data[0].x, l.data[0].length()
	}
	if e := l.experiment; e != nil {
		seed, _ := file.Seed() // whose cell every chain has
		l.data, l.test = e.draw(e.train, crf.NewDice(uint64(seed), 0), node.Line()), e.draw(e.test, crf.NewDice(uint64(seed), 1), node.Line())
	}
	l.characters = !slices.ContainsFunc(l.data, func(it *item) bool { return !corpus.OfCharacters([]corpus.Sentence{sentence(it)}) }) &&
		strings.ContainsFunc(strings.Join(l.data[0].x, ""), func(r rune) bool { return unicode.Is(unicode.Han, r) })
	group(l.data, "x", l.x, l.n)
	group(l.test, "t", l.x, l.n)
}

// noteIdleSettings tells of settings that the method ignores.
func (l *learner) noteIdleSettings() {
	for _, id := range []ws.ID{stepID, batchID, l2ID, l1ID} {
		if k := l.knobs.get(id); k.line != 0 && l.knobs.amount(id) != 0 && !l.uses(id) {
			l.file.Notices = append(l.file.Notices, say.T("The method {1} has no use for {2}.", "方法 {1} 用不到 {2}。", say.S(l.knobs.method()), say.S(id.String())))
		}
	}
}

// uses reports whether the method heeds a setting.
func (l *learner) uses(setting ws.ID) bool {
	switch method := l.method(); setting {
	case stepID:
		return method == train.GD || method == train.SGD || method == train.Newton || method.IsPerceptron()
	case batchID:
		return method == train.SGD
	case l2ID, l1ID:
		return !method.IsPerceptron()
	}
	return true
}

func examples(items []*item) []train.Example {
	all := make([]train.Example, len(items))
	for j, it := range items {
		all[j] = train.Example{X: it.x, Y: it.y, Count: it.count}
	}
	return all
}

func (l *learner) examples() []train.Example { return examples(l.data) }

// weights returns the weights after update k, which learning reaches. The caller must not change them.
func (l *learner) weights(k int) []float64 {
	if k == 0 {
		return l.start
	}
	return l.trace().At(k).Weights
}

// featuresFor returns the features with their weights after update k. An item of a large
// model gets only those that its words allow, since a screen may show dozens of items.
func (l *learner) featuresFor(k int, on *item) (features []crf.Feature) {
	const many = 500
	weights := l.weights(k)
	add := func(f int) {
		features = append(features, l.model.Features[f])
		if k > 0 { // what is left of 0.1 + 0.2 − 0.3 is 0
			features[len(features)-1].Weight = chain.Score(weights[f]).(ws.Number).Float64()
		}
	}
	if on != nil && len(weights) > many && l.failure() == nil {
		for _, f := range l.survey.Get().active[on.first] {
			add(f)
		}
		return features
	}
	features = make([]crf.Feature, 0, len(weights))
	for f := range weights {
		add(f)
	}
	return features
}

// within returns the place of feature f among an item's chain's features, if it is one.
func (l *learner) within(c *chain.Chain, f int) (int, bool) {
	return c.Features.Names.Index(l.model.Features[f].Name)
}

// chain applies the weights after update k to an item, or with nil to the model's own x.
func (l *learner) chain(file *modelfile.File, k int, on *item) (*chain.Chain, error) {
	x, n, features := l.x, l.n, l.featuresFor(k, on)
	if on != nil {
		x, n = on.x, on.length()
	}
	spec := chain.FeatureSpec{File: file, Frame: chain.NewFrame(l.labels, x, n), Features: features}
	if !l.local {
		return chain.FromFeatures(spec)
	}
	return memm.FromFeatures(spec)
}

// inner builds a sheet behind @. An item's weights are those of the model's own sheet.
func (l *learner) inner(k int, on *item) (*chain.Chain, error) {
	c, err := l.chain(l.fileFor(on), k, on)
	if err != nil {
		return nil, err
	}
	s := stage{Chain: c, k: k, inner: true}
	if on == nil {
		l.addCells(s)
		return c, nil
	}
	c.Amend("w", func(w *ws.Untyped) {
		w.Derive = func(id ws.ID) ws.Expr { return s.outward(ws.Ref(l.at(k, id), ws.Feature)) }
	})
	return c, nil
}

// showAfter follows the setting "after", as far as learning goes.
func showAfter[T any](c *course, run func() *task.Stream[T, ending]) {
	after := c.knobs.get(afterID)
	wanted := int(after.number)
	if after.word != "" {
		wanted = lastUpdate
	}
	if wanted > 0 && !c.file.Outline {
		c.shown = max(0, len(run().UpTo(wanted))-1)
		after.word, after.number = "", float64(c.shown)
	}
}

// settle is a course's settle, for a run whose endings explain words.
func settle[T any](t *task.Stream[T, ending], k int, explain func(end ending, updates int) say.Text) (int, error) {
	if k == 0 {
		return 0, nil
	}
	last := len(t.UpTo(k)) - 1
	switch {
	case last == k:
		return k, nil
	case t.Ending().err != nil:
		return 0, t.Ending().err
	case t.Ending().outcome == train.Converged || t.Ending().outcome == train.Separable || (k == lastUpdate && last > 0):
		return last, nil
	}
	return 0, &say.Error{Text: say.Sentences(say.T("learning does not get that far.", "学习进行不到那一步。"), explain(t.Ending(), last))}
}
