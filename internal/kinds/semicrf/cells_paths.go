package semicrf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"crfx/crf"
	"crfx/crf/semicrf"
	"crfx/internal/arith"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// parsePath reads segments such as V:2 N:2. A bare label is a segment of one word.
func (m *model) parsePath(tokens []string) (path []semicrf.Segment, err error) {
	if _, isLabel := m.Labels.Index("y"); slices.Equal(tokens, []string{"y"}) && (m.N > 1 || !isLabel) {
		return m.chosen, nil
	}
	if slices.Equal(tokens, []string{"y*"}) {
		return m.viterbi.Path, nil
	}
	first := 1
	for _, token := range tokens {
		size := 1
		if at := strings.LastIndexAny(token, ":："); at > 0 {
			if typed, err := strconv.Atoi(strings.TrimPrefix(arith.Fold(token[at:]), ":")); err == nil {
				token, size = token[:at], typed
			}
		}
		y, err := m.Labels.Find(token)
		if err != nil {
			return nil, err
		}
		if size < 1 || size > m.lattice.Model.Longest {
			return nil, say.Fail("a segment's size must be from 1 to {1}", "片段的长度必须在 1 到 {1} 之间", say.N(m.lattice.Model.Longest))
		}
		path, first = append(path, semicrf.Segment{First: first, Last: first + size - 1, Label: y}), first+size
	}
	if first != m.N+1 {
		return nil, say.Fail("the segments cover {1} positions, but there are {2}. Write each as label:size, as in {3}.",
			"这些片段共覆盖 {1} 个位置，而句子有 {2} 个。每个片段写作 标记:长度，如 {3}。", say.N(first-1), say.N(m.N), say.S(m.token(m.viterbi.Path[0])))
	}
	return path, nil
}

// spelledOut is the most segments in a cell's name, if they can be called y* or y instead.
const spelledOut = 8

// onPath returns a family's cell for a whole segmentation: score(V:2,N:2).
func (m *model) onPath(name string, path []semicrf.Segment) ws.ID {
	switch {
	case len(path) <= spelledOut:
	case slices.Equal(path, m.viterbi.Path):
		return ws.Named(name, "y*")
	case slices.Equal(path, m.chosen):
		return ws.Named(name, "y")
	}
	return ws.Named(name, m.tokens(path)...)
}

func (m *model) resolvePath(name string) func(ws.Typed) (ws.ID, error) {
	return func(t ws.Typed) (ws.ID, error) {
		if t.Pos != ws.NoPos {
			return ws.ID{}, say.Fail("it takes a whole segmentation and no position", "它带的是整个切分，不带位置")
		}
		t.Understood(ws.Arguments)
		path, err := m.parsePath(t.Values())
		return m.onPath(name, path), err
	}
}

func (m *model) pathOf(tokens []string) []semicrf.Segment {
	path, _ := m.parsePath(tokens)
	return path
}

// steps returns a segmentation's steps, with the one to stop only if some feature weighs it.
func (m *model) steps(path []semicrf.Segment) []semicrf.Step {
	steps := m.lattice.Steps(path)
	if !m.Stops {
		return steps[:len(path)]
	}
	return steps
}

func (m *model) addPaths() {
	var scores sync.Map // by the segmentation's name
	m.Sheet.Families["score"] = ws.Untyped{
		Resolve: m.resolvePath("score"),
		Value: func(id ws.ID) ws.Value {
			score, known := scores.Load(id.Args)
			if !known {
				score, _ = scores.LoadOrStore(id.Args, number(m.lattice.PreciseScore(m.pathOf(id.List()))))
			}
			return score.(ws.Value)
		},
		Derive: func(id ws.ID) ws.Expr {
			steps := m.steps(m.pathOf(id.List()))
			return ws.Over(ws.OpSum, len(steps), func(k int) ws.Expr { return ws.Ref(m.on("W", steps[k].Segment, steps[k].From), ws.Edge) })
		},
		About: func(ws.ID) say.Text {
			return say.T("the sum of this segmentation's scores", "这种切分的各段得分之和")
		},
	}
	m.Sheet.Families["unnorm"] = ws.Untyped{
		Resolve: m.resolvePath("unnorm"),
		Derive: func(id ws.ID) ws.Expr {
			id.Name = "score"
			return ws.Apply(ws.OpExp, ws.Ref(id, ws.Previous))
		},
		About: func(ws.ID) say.Text {
			return say.T("this segmentation's unnormalised probability", "这种切分的非规范化概率")
		},
	}
	m.Sheet.Families["F"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			t.Understood(ws.Lead)
			k, err := m.features.Names.Find(t.Lead)
			if err != nil {
				return ws.ID{}, err
			}
			id, err := m.resolvePath("F")(t)
			id.Args = ws.Quote(m.features.All[k].Name) + ";" + id.Args
			return id, err
		},
		Derive: func(id ws.ID) ws.Expr {
			k, steps := m.features.Of(id), m.lattice.Steps(m.pathOf(id.List()[1:]))
			return ws.Over(ws.OpSum, len(steps), func(at int) ws.Expr {
				if slices.Contains(m.lattice.Firing(steps[at].From, steps[at].Segment), k) {
					return ws.Const(m.features.All[k].Value)
				}
				return ws.Const(0)
			})
		},
		About: func(id ws.ID) say.Text {
			return say.T("the total of {1} over this segmentation", "特征 {1} 在这种切分上的取值之和", say.S(id.List()[0]))
		},
	}
	m.addChosen()
}

// addChosen adds the input y, the segmentation that the first lesson scores.
func (m *model) addChosen() {
	m.chosen = m.viterbi.Path
	if node := m.File.Get("y"); node.Exists() {
		path, err := m.parsePath(node.Words())
		if node.Refuse(err); err == nil {
			m.chosen = path
		}
	}
	m.Sheet.Families["y"] = ws.Untyped{
		Resolve: ws.Plainly("y"),
		Value:   func(ws.ID) ws.Value { return ws.Path{Labels: m.tokens(m.chosen)} },
		About:   func(ws.ID) say.Text { return say.T("the chosen segmentation", "选定的切分") },
		Input: func(ws.ID) *ws.Input {
			input := &ws.Input{Text: m.spell(m.chosen), Keys: []string{"y"}, Line: m.File.At("y").Line(), Passing: true}
			input.Write = func(typed string) (string, error) {
				tokens, err := ws.Words(typed)
				if err != nil {
					return "", err
				}
				path, err := m.parsePath(tokens)
				return modelfile.WordList(m.tokens(path)), err
			}
			if m.listable() {
				input.Nudge = func(direction int) string {
					ranked := m.ranked()
					at := slices.IndexFunc(ranked, func(path []semicrf.Segment) bool { return slices.Equal(path, m.chosen) })
					return m.spell(ranked[(at+direction+len(ranked))%len(ranked)])
				}
			}
			return input
		},
	}
	longest := m.lattice.Model.Longest
	m.Sheet.Families["longest"] = ws.Untyped{
		Resolve: ws.Plainly("longest"),
		Value:   func(ws.ID) ws.Value { return ws.Float(float64(longest)) },
		About:   func(ws.ID) say.Text { return say.T("the most words in a segment", "片段的最大长度") },
		Input: func(ws.ID) *ws.Input {
			input := m.File.NumberInput(crf.Float(float64(longest)), 1, 1, "longest")
			input.Drops = []string{"y"}
			return input
		},
	}
	m.Model.Inputs = ws.Listed(ws.Named("longest"), ws.Named("y"))
}

func (m *model) spell(path []semicrf.Segment) string {
	tokens := m.tokens(path)
	for k, token := range tokens {
		tokens[k] = ws.Quote(token)
	}
	return strings.Join(tokens, " ")
}

// listedUpTo is the most segmentations that are written out.
const listedUpTo = 5000

func (m *model) listable() bool { return m.count().Cmp(crf.Float(listedUpTo)) <= 0 }

// rank returns every segmentation, the best first.
func (m *model) rank() [][]semicrf.Segment {
	type scored struct {
		path  []semicrf.Segment
		score float64
	}
	var all []scored
	for path := range m.lattice.Paths() {
		all = append(all, scored{path, m.lattice.Score(path)})
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	paths := make([][]semicrf.Segment, len(all))
	for k := range all {
		paths[k] = all[k].path
	}
	return paths
}
