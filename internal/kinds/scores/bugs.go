package scores

import (
	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// addBugs tells the marker how CRF layers commonly go wrong, so that it can name the bug from a loss or a gradient alone.
func (l *layer) addBugs() {
	// rewired is the variant in which some transitions have other scores.
	rewired := func(cause ws.Cause, says say.Text, score func(a, b int) float64) {
		l.Sheet.Variants = append(l.Sheet.Variants, ws.Variant{Cause: cause, Says: says, Derive: func(id ws.ID) ws.Expr {
			if id.Name != "trans" || id.Args == "" {
				return ws.Expr{}
			}
			pair := l.LabelsOf(id)
			return ws.Const(score(pair[0], pair[1]))
		}})
	}
	without := func(dropped func(a, b int) bool) func(a, b int) float64 {
		return func(a, b int) float64 {
			if dropped(a, b) {
				return 0
			}
			return l.trans(a, b)
		}
	}
	rewired(ws.Transposed, say.T("you read the transitions the other way round, with [from] and [to] swapped", "你把转移矩阵读反了，[from] 和 [to] 互换了"), func(a, b int) float64 {
		if a < 0 || b < 0 {
			return l.trans(a, b)
		}
		return l.trans(b, a)
	})
	rewired(ws.MissingFactor, say.T("you left out the start transitions", "你漏掉了起始转移得分"), without(func(a, _ int) bool { return a == crf.Start }))
	rewired(ws.MissingFactor, say.T("you left out the end transitions", "你漏掉了结束转移得分"), without(func(_, b int) bool { return b == crf.Stop }))
	rewired(ws.MissingFactor, say.T("you left out the start and the end transitions", "你漏掉了起始和结束转移得分"), without(func(a, b int) bool { return a < 0 || b < 0 }))
	alone := func(cause ws.Cause, says say.Text, derive func(id ws.ID) ws.Expr) {
		l.Sheet.Variants = append(l.Sheet.Variants, ws.Variant{Cause: cause, Says: says, Alone: true, Derive: derive})
	}
	alone(ws.MissingTerm, say.T("you gave the marginal, and did not take 1 off for the gold label", "你给出的是边缘概率，没有为正确标记减去 1"), func(id ws.ID) ws.Expr {
		if id.Name != "grad" || id.Pos == ws.NoPos || id.Args == "" {
			return ws.Expr{}
		}
		return ws.Ref(l.Node("P", id.Pos, l.LabelsOf(id)[0]), ws.NoRole)
	})
	alone(ws.MaxForSum, say.T("you took the best path's score for ln Z, which needs log-sum-exp in place of max", "你把最优路径的得分当成了 ln Z；这里要用 log-sum-exp，而不是 max"), func(id ws.ID) ws.Expr {
		if id != ws.Named("loss") {
			return ws.Expr{}
		}
		return ws.Apply(ws.OpDifference, ws.Ref(ws.Named(l.InAlgebra(chain.ScoresByName, "best")), ws.NoRole), ws.Ref(l.OnPath("score", l.Chosen()), ws.NoRole))
	})
}
