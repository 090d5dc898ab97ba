package learn

import (
	"crfx/crf"
	"crfx/internal/kinds/chain"
	ws "crfx/internal/worksheet"
)

func ref(id ws.ID) ws.Expr             { return ws.Ref(id, ws.NoRole) }
func minus(a, b ws.Expr) ws.Expr       { return ws.Apply(ws.OpDifference, a, b) }
func negated(a ws.Expr) ws.Expr        { return ws.Apply(ws.OpNegate, a) }
func times(factors ...ws.Expr) ws.Expr { return ws.Apply(ws.OpProduct, factors...) }
func over(a, b ws.Expr) ws.Expr        { return ws.Apply(ws.OpQuotient, a, b) }
func ln(a ws.Expr) ws.Expr             { return ws.Apply(ws.OpLn, a) }

func plus(terms ...ws.Expr) ws.Expr {
	return sumOver(terms, func(term ws.Expr) ws.Expr { return term })
}

// sumOver adds a term for each key. A sum of one term is that term.
func sumOver[K any](keys []K, term func(K) ws.Expr) ws.Expr {
	if len(keys) == 1 {
		return term(keys[0])
	}
	return ws.Over(ws.OpSum, len(keys), func(j int) ws.Expr { return term(keys[j]) })
}

// solved is a value that an algorithm found from the given cells.
func solved(value float64, from ...ws.ID) ws.Expr {
	return solvedAs(chain.Score(value).(ws.Number).Wide, from...)
}

// solvedAs is solved for a value of any size.
func solvedAs(value crf.Wide, from ...ws.ID) ws.Expr {
	e := ws.Over(ws.OpSolved, len(from), func(k int) ws.Expr { return ref(from[k]) })
	e.Value = ws.Number{Wide: value}
	return e
}
