package hmm

import (
	"strings"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/decoders"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// factor returns a probability as an operand: itself, or among scores its logarithm.
func factor(g chain.Algebra, id ws.ID, role ws.Role) ws.Expr {
	if g.Log {
		return ws.Apply(ws.OpLn, ws.Ref(id, role)).As(role)
	}
	return ws.Ref(id, role)
}

func (h *HMM) move(g chain.Algebra, i, j int) ws.Expr {
	switch {
	case i == crf.Start:
		return factor(g, h.Pi(j), ws.Boundary)
	case j == crf.Stop:
		return factor(g, h.End(i), ws.Boundary)
	}
	return factor(g, h.A(i, j), ws.Edge)
}

func (h *HMM) emission(g chain.Algebra, t, j int) ws.Expr {
	return factor(g, h.Emit(t, j), ws.Emission)
}

// deriveStep is Mₜ(i,j) = aᵢⱼ bⱼ(oₜ), with π for the first a.
func (h *HMM) deriveStep(t, i, j int) ws.Expr {
	switch g := chain.Weights; {
	case t <= h.N:
		return ws.Apply(g.Join, h.move(g, i, j), h.emission(g, t, j))
	case h.ends():
		return h.move(g, i, j)
	}
	return ws.Expr{}
}

// arrival is αₜ₋₁(j) aⱼᵢ, or the same of δ. At time T+1 it takes the end, if there is one.
func (h *HMM) arrival(g chain.Algebra, name string, t, j, i int) ws.Expr {
	previous := ws.Ref(h.Node(name, t-1, j), ws.Previous)
	if t > h.N && !h.ends() {
		return previous
	}
	return ws.Apply(g.Join, previous, h.move(g, j, i))
}

// arrivals applies a sum, max or argmax to the ways into state i at time t.
func (h *HMM) arrivals(op ws.Op, g chain.Algebra, name string, t, i int) ws.Expr {
	return ws.OverLabels(op, h.Labels.All, func(j int) ws.Expr { return h.arrival(g, name, t, j, i) })
}

// onward is αₜ(i) = [ Σⱼ αₜ₋₁(j) aⱼᵢ ] bᵢ(oₜ), and with a max δₜ(i).
func (h *HMM) onward(op ws.Op, g chain.Algebra, name string, t, i int) ws.Expr {
	if t == 1 {
		return ws.Apply(g.Join, h.move(g, crf.Start, i), h.emission(g, 1, i))
	}
	return ws.Apply(g.Join, h.arrivals(op, g, name, t, i), h.emission(g, t, i))
}

// departure is aᵢⱼ bⱼ(oₜ₊₁) βₜ₊₁(j), or at time 0 the same with π.
func (h *HMM) departure(g chain.Algebra, t, i, j int) ws.Expr {
	return ws.Apply(g.Join, h.move(g, i, j), h.emission(g, t+1, j), ws.Ref(h.Node(g.Beta, t+1, j), ws.Following))
}

// deriveBeta is βₜ(i) = Σⱼ aᵢⱼ bⱼ(oₜ₊₁) βₜ₊₁(j).
func (h *HMM) deriveBeta(g chain.Algebra, t, i int) ws.Expr {
	switch {
	case t < h.N:
		return ws.OverLabels(g.Total, h.Labels.All, func(j int) ws.Expr { return h.departure(g, t, i, j) })
	case h.ends():
		return h.move(g, i, crf.Stop)
	}
	return ws.Expr{}
}

// recast gives the cells of a chain's family at times 1…T the book's derivation and words.
func (h *HMM) recast(name string, derive func(t, i int) ws.Expr, about func(t, i int) say.Text) {
	h.Amend(name, func(f *ws.Untyped) {
		old := *f
		own := func(id ws.ID) bool { return id.Pos >= 1 && id.Pos <= h.N && len(id.List()) == 1 }
		f.Derive = func(id ws.ID) ws.Expr {
			if own(id) && derive != nil {
				return derive(id.Pos, h.LabelsOf(id)[0])
			}
			return old.Derive(id)
		}
		f.About = func(id ws.ID) say.Text {
			if own(id) {
				return about(id.Pos, h.LabelsOf(id)[0])
			}
			return old.About(id)
		}
	})
}

// restate gives a cell that is alone in its family another name, derivation and description.
func (h *HMM) restate(name, shown string, derive func() ws.Expr, about say.Text) {
	h.Amend(name, func(f *ws.Untyped) {
		f.Stem, f.About = shown, func(ws.ID) say.Text { return about }
		if derive != nil {
			f.Derive = func(ws.ID) ws.Expr { return derive() }
		}
	})
}

// addRecurrences restates α, β, δ, ψ, P(O|λ) and the best path in π, a and b.
func (h *HMM) addRecurrences() {
	for _, g := range []chain.Algebra{chain.Weights, chain.Scores} {
		delta, what, prefix := h.InAlgebra(g, "delta"), say.T("the probability", "概率"), ""
		if g.Log {
			what, prefix = say.T("the log probability", "对数概率"), "ln "
		}
		h.recast(g.Alpha, func(t, i int) ws.Expr { return h.onward(g.Total, g, g.Alpha, t, i) }, func(t, i int) say.Text {
			return say.T("{1} of the observations up to time {2}, and of state {3} then", "到时刻 {2} 为止的观测出现、且此时状态为 {3} 的{1}", what, say.N(t), h.Name(i))
		})
		h.recast(g.Beta, func(t, i int) ws.Expr { return h.deriveBeta(g, t, i) }, func(t, i int) say.Text {
			return say.T("{1} of all that follows time {2}, given state {3} then", "时刻 {2} 状态为 {3} 的条件下，此后各观测出现的{1}", what, say.N(t), h.Name(i))
		})
		h.recast(delta, func(t, i int) ws.Expr { return h.onward(ws.OpMax, g, delta, t, i) }, func(t, i int) say.Text {
			return say.T("{1} of the best path to state {3} at time {2}, with its observations", "时刻 {2} 到达状态 {3} 的最优路径连同其观测的{1}", what, say.N(t), h.Name(i))
		})
		h.restate(h.InAlgebra(g, "best"), prefix+"P*", func() ws.Expr { return h.arrivals(ws.OpMax, g, delta, h.N+1, crf.Stop) },
			say.T("{1} of the best path, with the observations", "最优路径连同观测序列的{1}", what))
	}
	h.restate("Z", "P(O|λ)", func() ws.Expr { return h.arrivals(ws.OpSum, chain.Weights, "alpha", h.N+1, crf.Stop) },
		say.T("the probability of the observations", "观测序列的概率"))
	h.restate("logZ", "ln P(O|λ)", nil, say.T("the log-likelihood of the observations", "观测序列的对数似然"))
	h.recast("psi", func(t, i int) ws.Expr {
		if t == 1 {
			return ws.Expr{}
		}
		return h.arrivals(ws.OpArgmax, chain.Weights, "delta", t, i)
	}, func(t, i int) say.Text {
		return say.T("where the best path to state {1} at time {2} comes from", "时刻 {2} 到达状态 {1} 的最优路径来自哪个状态", h.Name(i), say.N(t))
	})
	h.Amend("path", func(f *ws.Untyped) {
		derive := f.Derive
		f.Shown = func(id ws.ID) string { return sequenceName(id) + "*" }
		f.About = decoders.AboutPath(h.Chain, say.T("the best path", "最优路径"))
		f.Derive = func(id ws.ID) ws.Expr {
			if id.Pos == h.N {
				return h.arrivals(ws.OpArgmax, chain.Weights, "delta", h.N+1, crf.Stop)
			}
			return derive(id)
		}
	})
	h.Amend("y", func(f *ws.Untyped) {
		f.Shown, f.About = sequenceName, decoders.AboutPath(h.Chain, say.T("the chosen path", "选定的路径"))
	})
	h.restateSteps()
	h.Amend("x", func(f *ws.Untyped) { f.Stem = "O" })
	h.Sheet.Aliases = append(h.Sheet.Aliases, h.booksName)
}

// restateSteps words M, and the mistake of a β that holds its own observation, as chapter 10 would.
func (h *HMM) restateSteps() {
	h.Amend("M", func(f *ws.Untyped) {
		about := f.About
		f.About = func(id ws.ID) say.Text {
			pair := h.LabelsOf(id)
			if len(pair) != 2 || id.Pos > h.N || h.IsPadding(id.Pos, pair[0], pair[1]) {
				return about(id)
			}
			return say.T("the probability of the move {1} together with the observation at {2}", "发生转移 {1} 并产生{2} 的观测的概率", say.S(h.Arrow(pair[0], pair[1])), h.Position(id.Pos))
		}
	})
	for k, variant := range h.Sheet.Variants {
		if variant.Cause == ws.BetaIncludesNode {
			h.Sheet.Variants[k].Says = say.T("you put the time's own observation b(oₜ) into βₜ; α holds it, and β starts with the next one",
				"你把本时刻的观测概率 b(oₜ) 乘进了 βₜ，而它属于 α，β 从下一个观测算起")
		}
	}
}

// sequenceName returns I for a whole path, and i₂ for its state at time 2.
func sequenceName(id ws.ID) string {
	if id.Pos == ws.NoPos {
		return "I"
	}
	return id.Spelled("i")
}

// booksNames gives the families that chapter 10 calls otherwise.
var booksNames = map[string]string{"P*": "best", "p*": "best", "logP*": "logbest", "I": "y", "i": "y", "O": "x"}

func (h *HMM) booksName(t ws.Typed) (ws.ID, bool) {
	if t.Name == "logP" && h.namesObservations(t) {
		t.Understood(ws.Arguments | ws.Keys)
		return ws.Named("logZ"), true
	}
	name, known := booksNames[strings.Replace(t.Name, "^", "", 1)]
	if !known {
		return ws.ID{}, false
	}
	id, err := h.Sheet.Families[name].Resolve(t)
	return id, err == nil
}
