package scores

import (
	"math"
	"slices"
	"strings"

	"crfx/crf"
	"crfx/internal/arith"
	"crfx/internal/kinds/chain"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// place names a score: emitᵢ(b), or with i = 0 trans(a,b).
type place struct{ i, a, b int }

func (l *layer) emit(i, y int) float64 {
	if score, changed := l.changed[place{i, 0, y}]; changed {
		return score
	}
	return l.column(l.emissions[i-1], y).value()
}

func (l *layer) trans(a, b int) float64 {
	if score, changed := l.changed[place{0, a, b}]; changed {
		return score
	}
	return l.transition(a, b).value()
}

// readChanges reads the scores under "set", where edits go when a table is pasted text or another file.
func (l *layer) readChanges() {
	set := l.file.Get("set")
	if !set.IsMap() {
		return
	}
	l.changed = map[place]float64{}
	for _, pair := range set.Pairs() {
		var at place
		switch t, err := ws.Parse(pair.Key.Text()); {
		case !t.HasOnly(ws.Position | ws.Arguments):
			continue
		case err == nil && t.Name == "trans":
			at.a, at.b, err = l.readPair(t)
			pair.Key.Refuse(err)
		case err == nil && t.Name == "emit" && len(t.Args) == 1:
			at.i = t.Pos
			at.b, err = l.labels.Find(t.Args[0].Value)
			pair.Key.Refuse(err)
			pair.Key.Refuse(chain.CheckPosition(t, 1, len(l.emissions)))
		default:
			continue
		}
		l.changed[at] = l.file.CellSetting(pair.Key, l.cell(at)).Score()
	}
}

// cell returns the ID of the score at a place.
func (l *layer) cell(at place) ws.ID {
	names := chain.NewFrame(l.labels, nil, 0)
	if at.i > 0 {
		return ws.At("emit", at.i, names.Label(at.b))
	}
	return ws.Named("trans", names.Label(at.a), names.Label(at.b))
}

// readPair reads the two labels of a transition. Its ends go by start and stop, or by the file's names for them.
func (l *layer) readPair(t ws.Typed) (a, b int, err error) {
	if t.Pos != ws.NoPos || len(t.Args) != 2 {
		return 0, 0, say.Fail("it takes two labels, from and to, as in {1}", "它要带前后两个标记，如 {1}", say.S(ws.Named(t.Name, l.labels.All[0], l.labels.All[0]).String()))
	}
	find := func(typed, word string, place, end int) (int, error) {
		if _, own := l.labels.Index(typed); !own && (strings.EqualFold(typed, word) || (place >= 0 && typed == l.listed.All[place])) {
			return end, nil
		}
		return l.labels.Find(typed)
	}
	if a, err = find(t.Args[0].Value, "start", l.start, crf.Start); err != nil {
		return 0, 0, err
	}
	if b, err = find(t.Args[1].Value, "stop", l.stop, crf.Stop); err == nil && a < 0 && b < 0 {
		err = say.Fail("no path steps straight from start to stop", "没有路径从 start 直接走到 stop")
	}
	return a, b, err
}

// pair returns the ID of a family's cell for a transition: trans(B,I).
func (l *layer) pair(name string, a, b int) ws.ID { return ws.Named(name, l.Label(a), l.Label(b)) }

// pairs returns a family's cells for all transitions: between labels, then from start, then to stop.
func (l *layer) pairs(name string) ws.Cells {
	return ws.Cells{N: l.M * (l.M + 2), At: func(k int) ws.ID {
		a, b := l.pairAt(k)
		return l.pair(name, a, b)
	}}
}

func (l *layer) pairAt(k int) (a, b int) {
	switch a, b = k/l.M, k%l.M; a {
	case l.M:
		return crf.Start, b
	case l.M + 1:
		return b, crf.Stop
	}
	return a, b
}

// pairFamily returns a family with a cell for each transition, and one for the matrix of those between labels.
func (l *layer) pairFamily(name string, matrix say.Text, about func(arrow say.Text) say.Text, value func(a, b int) ws.Value, derive func(a, b int) ws.Expr) ws.Untyped {
	grid := ws.Grid{Rows: l.M, Cols: l.M, Cell: func(a, b int) ws.ID { return l.pair(name, a, b) }}
	return ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			if t.Pos == ws.NoPos && len(t.Args) == 0 {
				return ws.Named(name), nil
			}
			a, b, err := l.readPair(t)
			return l.pair(name, a, b), err
		},
		Value: func(id ws.ID) ws.Value {
			if pair := l.LabelsOf(id); len(pair) == 2 {
				return value(pair[0], pair[1])
			}
			return grid
		},
		Derive: func(id ws.ID) ws.Expr {
			if pair := l.LabelsOf(id); len(pair) == 2 {
				return derive(pair[0], pair[1])
			}
			return ws.GridExpr(grid)
		},
		About: func(id ws.ID) say.Text {
			if pair := l.LabelsOf(id); len(pair) == 2 {
				return about(say.S(l.Arrow(pair[0], pair[1])))
			}
			return matrix
		},
	}
}

// addScores adds the inputs emit and trans.
func (l *layer) addScores() {
	l.AddNodes(chain.NodesByName{
		Name: "emit", First: 1, Last: l.N, Vector: say.T("the emission scores", "发射得分"),
		Value:  func(i, y int) ws.Value { return ws.Float(l.emit(i, y)) },
		Derive: func(int, int) ws.Expr { return ws.Expr{} },
		About: func(i, y int) say.Text {
			return say.T("the network's score for label {1} at {2}", "网络给{2} 的标记 {1} 打的发射得分", l.Name(y), l.Position(i))
		},
	})
	l.Sheet.Families["trans"] = l.pairFamily("trans", say.T("the transition scores; a row is the earlier label", "转移得分矩阵，行是前一个标记"),
		func(arrow say.Text) say.Text {
			return say.T("the transition score of {1}", "{1} 的转移得分", arrow)
		},
		func(a, b int) ws.Value { return ws.Float(l.trans(a, b)) }, func(int, int) ws.Expr { return ws.Expr{} })
	for _, name := range []string{"emit", "trans"} {
		l.Amend(name, func(f *ws.Untyped) { f.Input = l.input })
	}
	emissions := ws.Cells{N: l.N * l.M, At: func(k int) ws.ID { return l.Node("emit", 1+k/l.M, k%l.M) }}
	l.Model.Inputs = l.pairs("trans").Then(emissions).Then(l.Model.Inputs)
}

// input rewrites a score where it stands in a list, and otherwise keeps the new one under "set".
func (l *layer) input(id ws.ID) *ws.Input {
	var e entry
	switch labels := l.LabelsOf(id); len(labels) {
	case 0:
		return nil
	case 1:
		e = l.column(l.emissions[id.Pos-1], labels[0])
	default:
		e = l.transition(labels[0], labels[1])
	}
	keys := l.file.SettingKeys(id)
	if e.table != nil && e.table.inPlace && !l.file.At(keys...).Exists() {
		keys = slices.Concat(e.table.path, e.table.keys(e.k))
	}
	input := l.file.NumberInput(l.Sheet.Number(id), 0.1, math.Inf(-1), keys...)
	input.Write = func(typed string) (string, error) {
		_, err := arith.Number(typed)
		return modelfile.Scalar(strings.ReplaceAll(arith.Fold(typed), " ", "")), err // spaces would make it a row
	}
	return input
}

// hasTransition reports whether the step a → b has a score: those from start and to stop may be left out.
func (l *layer) hasTransition(a, b int) bool {
	return l.transition(a, b).table != nil || l.trans(a, b) != 0
}

// moving lists what the step a → b scores whatever the word.
func (l *layer) moving(a, b int) (terms []ws.Expr) {
	if role := ws.Edge; l.hasTransition(a, b) {
		if a < 0 || b < 0 {
			role = ws.Boundary
		}
		terms = append(terms, ws.Ref(l.pair("trans", a, b), role))
	}
	if l.constraint.Forbids(a, b) {
		terms = append(terms, chain.Penalty())
	}
	return terms
}

func (l *layer) emission(i, y int) ws.Expr { return ws.Ref(l.Node("emit", i, y), ws.Emission) }

// deriveStep is Wᵢ(a,b) = trans(a,b) + emitᵢ(b).
func (l *layer) deriveStep(i, a, b int) ws.Expr {
	terms := l.moving(a, b)
	if b != crf.Stop {
		terms = append(terms, l.emission(i, b))
	}
	return ws.Apply(ws.OpSum, terms...)
}
