package learn

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
	markov "crfx/crf/hmm"
	"crfx/internal/kinds/hmm"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// tableNames are the families of an HMM's probabilities. With n before it, each names the counts of its entries.
var tableNames = []string{"pi", "A", "B", "end"}

var (
	qID    = ws.Named("Q")
	qOldID = ws.Named("Qold")
	coinID = ws.Named("coin")
)

// tally returns the cell that counts the uses of an entry.
func tally(entry ws.ID) ws.ID {
	entry.Name = "n" + entry.Name
	return entry
}

func lookUp(m markov.Model, table string, i, col int) float64 {
	switch table {
	case "pi":
		return m.Pi[i]
	case "A":
		return m.A.At(i, col)
	case "B":
		return m.B.At(i, col)
	}
	return m.End[i]
}

// columns returns the names of a table's columns, or nil for a vector.
func (e *estimator) columns(table string) *ws.Names {
	return map[string]*ws.Names{"A": e.labels, "B": e.h.Alphabet}[table]
}

// place returns an entry's row and column.
func (e *estimator) place(entry ws.ID) (i, col int) {
	args := entry.List()
	if i, _ = e.labels.Index(args[0]); len(args) > 1 {
		col, _ = e.columns(entry.Name).Index(args[1])
	}
	return i, col
}

// used returns how often the data uses an entry under the model after update k.
func (e *estimator) used(k int, entry ws.ID) float64 {
	i, col := e.place(entry)
	return lookUp(markov.Model(e.trace().At(k).counts), entry.Name, i, col)
}

// deriveEntries gives the sheet's probabilities a derivation, so that they are no longer inputs.
func (e *estimator) deriveEntries(s stage, derive func(entry ws.ID) ws.Expr) {
	for _, name := range tableNames {
		if _, has := s.Sheet.Families[name]; has {
			s.Amend(name, func(f *ws.Untyped) {
				whole := f.Derive
				f.Input = nil
				f.Derive = func(id ws.ID) ws.Expr {
					if id.Args == "" {
						return whole(id)
					}
					return s.outward(derive(id))
				}
			})
		}
	}
}

// addCells gives the model's own sheet after update s.k the counts, the likelihood, and the update that led there.
func (e *estimator) addCells(h *hmm.HMM, s stage) {
	k := s.k
	e.addTallies(h, s)
	addLikelihood(s, &e.course, sync.OnceValue(func() crf.Wide { return e.loglik(k) }), func() ws.Expr {
		if e.counts() {
			return e.deriveQ(k, k)
		}
		return overData(occurring(e.data), func(it *item) ws.Expr { return ws.Ref(ws.Named("logZ").In(e.scope(k, it)), ws.Normaliser) })
	})
	s.single(lossID.Name, say.T("the training objective, which learning lowers", "损失函数：学习要使它变小"), nil, func() ws.Expr {
		return ws.Apply(ws.OpNegate, ref(e.at(k, loglikID)))
	})
	s.guard(e.failure, "loss", "loglik", "meanloglik")
	if k == 0 {
		return
	}
	e.deriveEntries(s, func(entry ws.ID) ws.Expr { return e.deriveEstimate(k, entry) })
	q := func(id ws.ID, model int, about say.Text) {
		s.single(id.Name, about, func() float64 { return e.trace().At(k - 1).counts.Q(e.trace().At(model).params).Sum() }, func() ws.Expr { return e.deriveQ(k-1, model) })
	}
	q(qID, k, say.T("the Q function at the new probabilities, its maximum", "Q 函数在新参数处的值，即它的最大值"))
	q(qOldID, k-1, say.T("the Q function at the old probabilities", "Q 函数在原参数处的值"))
}

// loglik returns the log-likelihood after update k. Baum–Welch's own errs by about 10⁻¹⁶
// an observation, so where that could show, each sequence's precise ln Z is added up.
func (e *estimator) loglik(k int) (sum crf.Wide) {
	items, observations := occurring(e.data), 0.0
	for _, it := range items {
		observations += it.count * float64(len(it.o))
	}
	if loglik := e.trace().At(k).loglik; e.counts() || math.Abs(loglik) > observations/10 {
		return crf.Float(loglik)
	}
	for _, it := range items {
		sum = sum.Add(crf.Written(it.count).Mul(e.chainOf(k, it).Sheet.Number(ws.Named("logZ"))))
	}
	return sum
}

func (e *estimator) addTallies(h *hmm.HMM, s stage) {
	abouts := map[string]say.Text{
		"pi":  say.T("how often the data starts in state {1}", "数据中以状态 {1} 开始的次数"),
		"A":   say.T("how often the data moves from state {1} to state {2}", "数据中从状态 {1} 转移到状态 {2} 的次数"),
		"B":   say.T("how often state {1} shows {2} in the data", "数据中状态 {1} 产生观测 {2} 的次数"),
		"end": say.T("how often the data ends in state {1}", "数据中以状态 {1} 结束的次数"),
	}
	for _, name := range tableNames {
		if name == "end" && e.start.End == nil {
			continue
		}
		about, columns := abouts[name], e.columns(name)
		if !e.counts() {
			about = say.T("{1}, as the model expects", "{1}的期望", about)
		}
		h.AddTable(hmm.TableByName{
			Name: "n" + name, Columns: columns, Whole: say.T("the counts behind {1}", "{1} 对应的计数", say.S(name)),
			Value:  func(i, col int) float64 { return lookUp(markov.Model(e.trace().At(s.k).counts), name, i, col) },
			Derive: func(i, col int) ws.Expr { return s.outward(e.deriveTally(s.k, name, i, col)) },
			About: func(i, col int) say.Text {
				if columns == nil {
					return say.T(about.EN, about.ZH, h.Name(i))
				}
				return say.T(about.EN, about.ZH, h.Name(i), say.S(columns.All[col]))
			},
		})
		s.guard(e.failure, "n"+name)
	}
}

// deriveTally adds up each sequence's uses of an entry: counted along its states, or expected from its γ and ξ.
func (e *estimator) deriveTally(k int, table string, i, col int) ws.Expr {
	items := occurring(e.data)
	if e.counts() {
		uses := func(it *item) ws.Expr { return ws.Const(usesIn(it, table, i, col)) }
		return overData(slices.DeleteFunc(items, func(it *item) bool { return usesIn(it, table, i, col) == 0 }), uses)
	}
	expected := func(it *item) ws.Expr {
		state := e.labels.All[i]
		id := ws.At("P", 1, state)
		switch table {
		case "A":
			id = ws.Named("moves", state, e.labels.All[col])
		case "B":
			id = ws.Named("shows", state, e.h.Alphabet.All[col])
		case "end":
			id.Pos = len(it.o)
		}
		return ws.Ref(id.In(e.scope(k, it)), ws.Edge)
	}
	if len(items) > 1 || items[0].count != 1 {
		return overData(items, expected)
	}
	lone := expected(items[0])
	if e.columns(table) != nil { // straight to the sum over time
		return e.root.Sheet.Derive(lone.Ref)
	}
	return lone
}

// usesIn counts an entry's uses along a sequence's own states.
func usesIn(it *item, table string, i, col int) (uses float64) {
	last := len(it.y) - 1
	for t, state := range it.y {
		if state == i && ((table == "pi" && t == 0) || (table == "end" && t == last) ||
			(table == "A" && t < last && it.y[t+1] == col) || (table == "B" && it.o[t] == col)) {
			uses++
		}
	}
	return uses
}

// row returns the entries that share a probability of 1 with an entry.
func (e *estimator) row(entry ws.ID) ws.Cells {
	h := e.h
	switch i, _ := e.place(entry); entry.Name {
	case "pi":
		return ws.Cells{N: h.M, At: h.Pi.Of}
	case "B":
		return ws.Cells{N: len(h.Alphabet.All), At: func(symbol int) ws.ID { return h.B.At(i, symbol) }}
	default:
		moves := ws.Cells{N: h.M, At: func(j int) ws.ID { return h.A.At(i, j) }}
		if e.start.End != nil {
			return moves.Then(ws.Listed(h.End.Of(i)))
		}
		return moves
	}
}

// rowUnused reports whether the data, after update k, says nothing about an entry's row.
func (e *estimator) rowUnused(k int, entry ws.ID) bool {
	row := e.row(entry)
	for j := range row.N {
		if e.used(k, row.At(j)) > 0 {
			return false
		}
	}
	return true
}

func (e *estimator) smoothed() bool { return e.counts() && e.knobs.amount(smoothingID) > 0 }

// deriveEstimate is an entry's count over its row's. A row that the data never uses stays as it was.
func (e *estimator) deriveEstimate(k int, entry ws.ID) ws.Expr {
	row := e.row(entry)
	count := ws.Ref(e.at(k-1, tally(entry)), ws.Edge)
	all := sumOf(row.N, func(j int) ws.Expr { return ws.Ref(e.at(k-1, tally(row.At(j))), ws.Normaliser) })
	switch {
	case e.smoothed():
		return over(plus(count, ref(smoothingID)), plus(all, times(ws.Const(float64(row.N)), ref(smoothingID))))
	case e.rowUnused(k-1, entry):
		return ref(e.at(k-1, entry))
	}
	return over(count, all)
}

// deriveQ is Σ count × ln entry, with the counts after one update and the entries after another.
func (e *estimator) deriveQ(counted, model int) ws.Expr {
	var entries []ws.ID
	for j := range e.h.Entries.N {
		if entry := e.h.Entries.At(j); e.used(counted, entry) > 0 {
			entries = append(entries, entry)
		}
	}
	return sumOf(len(entries), func(j int) ws.Expr {
		return times(ws.Ref(e.at(counted, tally(entries[j])), ws.Previous), ln(ws.Ref(e.at(model, entries[j]), ws.Edge)))
	})
}

func (e *estimator) addCoin() {
	stage{Chain: e.root}.single(coinID.Name, say.T("the likeliest chance of heads", "正面概率的极大似然估计"), nil, func() ws.Expr {
		heads := ws.Ref(headsID, ws.Previous)
		return over(heads, plus(heads, ws.Ref(tailsID, ws.Following)))
	})
}
