package hmm

import (
	"slices"
	"strings"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Gamma returns the ID of γₜ(i).
func (h *HMM) Gamma(t, i int) ws.ID { return h.Node("P", t, i) }

// Xi returns the ID of ξₜ(i,j), which is the chain's P of the step into time t+1.
func (h *HMM) Xi(t, i, j int) ws.ID { return h.Step("P", t+1, i, j) }

func (h *HMM) isXi(id ws.ID) bool { return id.Pos >= 2 && id.Pos <= h.N && len(id.List()) == 2 }

// addProbabilities restates P as γ, ξ and P(I|O), and unnorm as P(O,I).
func (h *HMM) addProbabilities() {
	h.recast("P", nil, func(t, i int) say.Text {
		return say.T("the probability of state {1} at time {2}, given all of O", "给定整个 O，时刻 {2} 处于状态 {1} 的概率", h.Name(i), say.N(t))
	})
	h.Amend("P", func(f *ws.Untyped) {
		old := *f
		f.Resolve = func(t ws.Typed) (ws.ID, error) { return h.resolveProbability(t, old.Resolve) }
		f.Shown = h.showProbability
		f.Derive = func(id ws.ID) ws.Expr {
			if !h.isXi(id) {
				return old.Derive(id)
			}
			pair, g := h.LabelsOf(id), chain.Weights
			t, i, j := id.Pos-1, pair[0], pair[1]
			return ws.Apply(ws.OpQuotient, ws.Apply(ws.OpProduct,
				ws.Ref(h.Node("alpha", t, i), ws.Previous), h.move(g, i, j), h.emission(g, t+1, j), ws.Ref(h.Node("beta", t+1, j), ws.Following),
			), ws.Ref(ws.Named("Z"), ws.Normaliser))
		}
		f.About = func(id ws.ID) say.Text {
			switch pair := h.LabelsOf(id); {
			case id.Pos == ws.NoPos:
				return say.T("this path's probability, given the observations", "给定观测序列，这条路径的概率")
			case h.isXi(id):
				return say.T("the probability of the move {1} from time {2}, given all of O", "给定整个 O，从时刻 {2} 起发生转移 {1} 的概率", say.S(h.Arrow(pair[0], pair[1])), say.N(id.Pos-1))
			}
			return old.About(id)
		}
	})
	h.Sheet.Families["gamma"] = ws.Untyped{Resolve: h.ResolveNode("P", 1, h.N)}
	h.addXi()
	h.Amend("unnorm", func(f *ws.Untyped) {
		f.Shown = func(id ws.ID) string { return "P(O," + h.showPath(id) + ")" }
		f.Derive = func(id ws.ID) ws.Expr { return h.joint(h.PathOf(id)) }
		f.About = func(ws.ID) say.Text {
			return say.T("the probability of this path and the observations together", "这条路径与观测序列同时出现的概率")
		}
	})
	h.Amend("score", func(f *ws.Untyped) {
		f.Derive = func(id ws.ID) ws.Expr { return factor(chain.Scores, h.OnPath("unnorm", h.PathOf(id)), ws.Edge) }
	})
}

// joint is π b a b … a b along a path, and then the end if there is one.
func (h *HMM) joint(path []int) ws.Expr {
	count := 2 * h.N
	if h.ends() {
		count++
	}
	return ws.Over(ws.OpProduct, count, func(k int) ws.Expr {
		t := k/2 + 1
		if k%2 == 0 {
			return h.move(chain.Weights, crf.LabelAt(path, t-1), crf.LabelAt(path, t))
		}
		return h.emission(chain.Weights, t, path[t-1])
	})
}

// addXi adds the name ξₜ(i,j) for a cell of P, and a cell for each whole matrix ξₜ.
func (h *HMM) addXi() {
	grid := func(id ws.ID) ws.Grid {
		return ws.Grid{Rows: h.M, Cols: h.M, Cell: func(i, j int) ws.ID { return h.Xi(id.Pos, i, j) }}
	}
	h.Sheet.Families["xi"] = ws.Untyped{
		Stem: "ξ",
		Resolve: func(t ws.Typed) (ws.ID, error) {
			if h.N == 1 {
				return ws.ID{}, say.Fail("with a single observation there is no move", "只有一个观测时不存在状态转移")
			}
			if err := chain.CheckPosition(t, 1, h.N-1); err != nil || len(t.Args) == 0 {
				return ws.At("xi", t.Pos), err
			}
			if len(t.Args) != 2 {
				return ws.ID{}, say.Fail("it takes two states, as in {1}", "它要带两个状态，如 {1}", say.S(h.Step("xi", t.Pos, 0, h.M-1).String()))
			}
			t.Pos++
			return h.ResolveStep("P")(t)
		},
		Value:  func(id ws.ID) ws.Value { return grid(id) },
		Derive: func(id ws.ID) ws.Expr { return ws.GridExpr(grid(id)) },
		About: func(id ws.ID) say.Text {
			return say.T("the probabilities of the moves from time {1}, given all of O", "给定整个 O，从时刻 {1} 起各种转移的概率", say.N(id.Pos))
		},
	}
}

// showPath writes the path in a cell's name: I=(3,3,3), or in a long sequence I or I*.
func (h *HMM) showPath(id ws.ID) string {
	if len(id.List()) < h.N {
		return strings.Replace(id.Args, "y", "I", 1)
	}
	return "I=(" + id.Args + ")"
}

func (h *HMM) showProbability(id ws.ID) string {
	switch {
	case id.Pos == ws.NoPos:
		return "P(" + h.showPath(id) + "|O)"
	case h.isXi(id):
		id.Pos--
		return id.Spelled("ξ")
	case len(id.List()) == 2:
		return id.Spelled("P")
	}
	return id.Spelled("γ")
}

func (h *HMM) isState(name string) bool {
	_, ok := h.Labels.Index(name)
	return ok
}

// namesObservations reports whether a name's brackets hold just O, as in P(O|λ), and not a path of one state called O.
func (h *HMM) namesObservations(t ws.Typed) bool {
	return h.leadsWithObservations(t) && !h.givesObservations(t) && (len(t.Args) == 1 || t.Args[0].Key != "" && len(t.Args) == h.N)
}

func (h *HMM) givesObservations(t ws.Typed) bool {
	seen, _ := h.Observed(t.Given)
	return seen > 0
}

func isKeyed(arg ws.Arg) bool { return arg.Key != "" }

// leadsWithObservations reports whether the brackets open with O, or with O=(red,white,red) that spells out the model's own.
func (h *HMM) leadsWithObservations(t ws.Typed) bool {
	if t.Pos != ws.NoPos || len(t.Args) == 0 {
		return false
	}
	first := t.Args[0]
	if first.Key != "" {
		return ws.Plain(first.Key) == "o" && len(t.Args) >= h.N && slices.Equal(t.Values()[:h.N], h.Words) && !slices.ContainsFunc(t.Args[1:h.N], isKeyed)
	}
	isBarePath := len(t.Args) == h.N && len(t.Given) == 0 && !slices.ContainsFunc(t.Args, func(arg ws.Arg) bool { return arg.Key != "" || !h.isState(arg.Value) })
	return (ws.Plain(first.Value) == "o" || ws.Plain(first.Value) == "x") && !isBarePath
}

// resolveProbability reads P(O|λ), P(O,I|λ), P(I|O,λ) and P(i₄=q₃|O,λ), and leaves the rest to the chain.
func (h *HMM) resolveProbability(t ws.Typed, otherwise func(ws.Typed) (ws.ID, error)) (ws.ID, error) {
	if last := len(t.Args) - 1; last > 0 && t.Pos == ws.NoPos && ws.IsObservation(t.Args[last]) && !h.isState(t.Args[last].Value) {
		t.Args = slices.Concat(t.Args[last:], t.Args[:last]) // P(y,x) is P(x,y)
	}
	joint := !h.givesObservations(t) && h.leadsWithObservations(t)
	if joint {
		if h.namesObservations(t) {
			t.Understood(ws.Arguments | ws.Keys)
			return ws.Named("Z"), nil
		}
		if otherwise = h.Sheet.Families["unnorm"].Resolve; t.Args[0].Key != "" {
			t.Args = t.Args[h.N-1:]
		}
		t.Args = t.Args[1:]
	}
	t.Args = slices.Clone(t.Args)
	for k, arg := range t.Args {
		switch word := ws.Plain(arg.Value); {
		case t.Pos == ws.NoPos && len(t.Args) == 1 && arg.Key == "" && strings.TrimRight(word, "^*") == "i" && (h.N > 1 || !h.isState(arg.Value)):
			t.Args[k].Value = "y" + word[1:]
		case !h.isState(arg.Value) && strings.HasPrefix(word, "q") && h.isState(word[1:]):
			t.Args[k].Value = word[1:]
		}
	}
	id, err := otherwise(t)
	if err != nil || joint {
		return id, err
	}
	t.Understood(ws.Conditions)
	return h.conditioned(id, t.Given)
}
