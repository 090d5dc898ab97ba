// Package semicrf gives a semi-Markov CRF its cells and lessons: those of the chain, over segments.
package semicrf

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"crfx/crf"
	"crfx/crf/semicrf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// model is a lattice's worksheet. The chain in it has no numbers: it names labels, positions and their cells.
type model struct {
	*chain.Chain
	features   *chain.FeatureSet
	lattice    *semicrf.Lattice
	posterior  *semicrf.Posterior
	viterbi    *semicrf.Viterbi
	chosen     []semicrf.Segment         // the file's y, or the best segmentation
	count      func() crf.Wide           // of segmentations
	byPosition *task.Value[[][]crf.Wide] // each label's probability
	ranked     func() [][]semicrf.Segment
}

// Read reads a semi-Markov CRF.
func Read(file *modelfile.File) (*lesson.Model, error) {
	for _, key := range []string{"templates", "pairs"} {
		if node := file.Get(key); node.Exists() {
			node.Fail("a semi-Markov model takes no \"{1}\": templates make features for training, and it is not trained. List its \"features\" with their weights.",
				"半马尔可夫模型不支持 “{1}”：模板用来生成待训练的特征，而它不做训练。请在 “features” 下列出特征和权值。", say.S(key))
		}
	}
	file.Root().Only("labels", "longest", "x", "length", "y", "features", "data")
	labels := file.Labels()
	x, n := file.Observations(len(labels.All))
	plain := file.Features(labels, n, "size")
	spec := semicrf.Model{Labels: len(labels.All), Longest: file.Get("longest").Int(1, modelfile.MaxPositions)}
	if file.Err() != nil {
		return nil, file.Err()
	}
	for k, item := range file.Get("features").List() {
		f := semicrf.Feature{Feature: plain[k]}
		if file.Outline && math.IsInf(f.Weight, -1) {
			f.Weight = 0
		}
		for _, size := range item.Get("size").OneOrMore() {
			f.Sizes = append(f.Sizes, size.Int(1, modelfile.MaxPositions))
		}
		spec.Features = append(spec.Features, f)
	}
	if data := file.Get("data"); data.Exists() {
		data.Notice("a semi-Markov model is not trained, so \"data\" is not used", "半马尔可夫模型不做训练，“data” 不会被用到")
	}
	frame := chain.NewFrame(labels, x, n)
	frame.StartLabel, frame.StopLabel = chain.NoLabel, chain.NoLabel
	c := &chain.Chain{Base: chain.NewBase(file, frame)}
	m := &model{Chain: c, features: chain.NewFeatureSet(plain)}
	if err := m.compute(spec); err != nil {
		m.explain(err)
	}
	if file.Err() != nil {
		return nil, file.Err()
	}
	m.count, m.ranked = sync.OnceValue(m.lattice.Count), sync.OnceValue(m.rank)
	const perStep = 20 // multiplications, with an exp among them
	m.byPosition = task.NewValue(file.Work, perStep*m.N*m.lattice.Longest()*m.M*m.M, m.posterior.Labels)
	m.checkJoinedWords()
	m.addSteps()
	m.addSums(chain.WeightsByName)
	m.addSums(chain.ScoresByName)
	m.addMarginals()
	m.addViterbi()
	m.addPaths()
	m.addFeatures()
	c.Model.Lessons = []lesson.Lesson{m.modelLesson(), m.pathsLesson(), m.forwardLesson(), m.backwardLesson(), m.marginalsLesson(), m.viterbiLesson()}
	return c.Model, file.Err()
}

func (m *model) compute(spec semicrf.Model) (err error) {
	if m.Words != nil {
		m.lattice, err = spec.Observe(m.Words)
	} else {
		m.lattice, err = spec.Unroll(m.N)
	}
	if err != nil {
		return err
	}
	if m.posterior, err = m.lattice.Infer(); err != nil {
		return err
	}
	for y := range m.M {
		m.Stops = m.Stops || m.lattice.W(y, m.lattice.Stop()) != 0
	}
	m.viterbi, err = m.lattice.Viterbi()
	return err
}

func (m *model) explain(err error) {
	features := m.File.Get("features")
	dead, isDeadEnd := errors.AsType[*crf.DeadEndError](err)
	switch {
	case isDeadEnd && dead.Position > m.N:
		features.Fail("no segmentation is possible: all that reach the last position are forbidden to stop there", "没有任何可能的切分：到达最后一个位置的切分都不允许在那里结束")
	case isDeadEnd:
		features.Fail("no segmentation is possible: no allowed segment leads on over {1}", "没有任何可能的切分：没有一个允许的片段能接着覆盖{1}", m.Position(dead.Position))
	case errors.Is(err, semicrf.ErrTooLarge):
		m.File.Get("longest").Fail("the model is too large: (positions × labels + features) × longest may be {1}, and positions × longest × labels² may be {2}. Shorten the sentence or lower \"longest\".",
			"模型太大：(位置数 × 标记数 + 特征数) × longest 的上限是 {1}，位置数 × longest × 标记数² 的上限是 {2}。请缩短句子或减小 “longest”。", say.N(semicrf.MaxCells), say.N(semicrf.MaxSteps))
	default:
		features.Refuse(chain.Explain(err))
	}
}

// checkJoinedWords refuses a feature that never fires only because its word lacks the spaces between a segment's parts.
func (m *model) checkJoinedWords() {
	const looked = 1000 // positions
	joined := map[string]string{}
	for first := 1; first <= min(len(m.Words), looked); first++ {
		for _, s := range m.beginning(first, 0)[1:] {
			if s.Size() <= 20 {
				joined[strings.Join(m.Words[first-1:s.Last], "")] = m.lattice.Text(first, s.Last)
			}
		}
	}
	items := m.File.Get("features").List()
	for k, f := range m.features.All {
		for _, test := range f.When {
			for _, word := range test.Words {
				if spaced, ok := joined[word]; ok && test.Offset == 0 && test.Position == 0 && !slices.Contains(m.Words, word) && !slices.Contains(test.Words, spaced) {
					items[k].Fail("{1} matches no segment, whose words are joined by spaces. Write {2}.", "{1} 与任何片段都不匹配：片段中的字词以空格相连。请写成 {2}。", say.Quote(word), say.Quote(spaced))
				}
			}
		}
	}
}

// ending returns the segments with a label that end at a position, shortest first.
func (m *model) ending(last, y int) (segments []semicrf.Segment) {
	for first := last; first >= max(1, last-m.lattice.Longest()+1); first-- {
		segments = append(segments, semicrf.Segment{First: first, Last: last, Label: y})
	}
	return segments
}

// beginning returns the segments with a label that begin at a position, shortest first.
func (m *model) beginning(first, y int) (segments []semicrf.Segment) {
	for last := first; last <= min(m.N, first+m.lattice.Longest()-1); last++ {
		segments = append(segments, semicrf.Segment{First: first, Last: last, Label: y})
	}
	return segments
}

// on returns a family's cell for a segment: P2..4(N). Labels before the segment's own come first: W2..4(V,N).
func (m *model) on(name string, s semicrf.Segment, before ...int) ws.ID {
	id := ws.At(name, s.First, m.Names(append(before, s.Label))...)
	if s.Label != crf.Stop {
		id.End = s.Last
	}
	return id
}

// segmentOf returns the segment that an ID names, and the label before it if it names one.
func (m *model) segmentOf(id ws.ID) (s semicrf.Segment, before int) {
	labels := m.LabelsOf(id)
	return semicrf.Segment{First: id.Pos, Last: max(id.End, id.Pos), Label: labels[len(labels)-1]}, labels[0]
}

// token spells a segment as a path does: V:2.
func (m *model) token(s semicrf.Segment) string {
	return m.Label(s.Label) + ":" + strconv.Itoa(s.Size())
}

func (m *model) tokens(path []semicrf.Segment) []string {
	tokens := make([]string, len(path))
	for k, s := range path {
		tokens[k] = m.token(s)
	}
	return tokens
}

// stretch names the positions first…last in a sentence, by their words if they have any.
func (m *model) stretch(first, last int) say.Text {
	switch {
	case m.Words != nil:
		return say.Quote(m.lattice.Text(first, last))
	case first == last:
		return m.Position(first)
	}
	return say.T("positions {1}–{2}", "位置 {1}–{2}", say.N(first), say.N(last))
}

// describe says when feature k fires.
func (m *model) describe(k int) say.Text {
	f := &m.lattice.Model.Features[k]
	when := chain.DescribeFeatureReading(&f.Feature, m.Label, describeRead)
	var sizes []string
	for _, size := range f.Sizes {
		sizes = append(sizes, strconv.Itoa(size))
	}
	if sizes == nil {
		return when
	}
	return say.T("{1}, size {2}", "{1}，长度 {2}", when, say.S(strings.Join(sizes, "/")))
}

// describeRead says what a test reads, which without an offset is the whole segment.
func describeRead(test crf.Test) say.Text {
	if test.Offset == 0 && test.Position == 0 {
		return say.T("segment", "片段")
	}
	return chain.DescribeWord(test)
}
