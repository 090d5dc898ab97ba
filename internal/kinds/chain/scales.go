package chain

import (
	"crfx/internal/lesson"
	ws "crfx/internal/worksheet"
)

// α, β, Z, δ and best exist on two scales in every model of a sequence. This file gives
// them their names, stems and traits. The caller gives their values, derivations and words.

// ScaleFor returns the scale on which a view shows what the book writes in this arithmetic: Plain or Log.
func (g Arithmetic) ScaleFor(v lesson.View) lesson.Scale {
	if v.Scale == lesson.Book {
		return Either(g, lesson.Plain, lesson.Log)
	}
	return v.Scale
}

// DefineSums adds α and β, or in scores their logarithms, at positions first…last.
func (b *Base) DefineSums(g Arithmetic, first, last int, alpha, beta ws.Def[Node]) (Nodes, Nodes) {
	log, ln := Either(g, "", "log"), Either(g, "", "ln ")
	alpha.Stem, alpha.Logarithm = ln+"α", g.Log
	beta.Stem, beta.Logarithm = ln+"β", g.Log
	return b.DefineNodes(log+"alpha", first, last, alpha), b.DefineNodes(log+"beta", first, last, beta)
}

// DefineZ adds Z and ln Z, which it derives from Z.
func (b *Base) DefineZ(z, logZ ws.Cell) (ws.ID, ws.ID) {
	id := ws.DefineCell(b.Sheet, "Z", z)
	logZ.Stem, logZ.Logarithm = "ln "+z.Stem, true
	logZ.Derive = func() ws.Expr { return ws.Apply(ws.OpLn, ws.Ref(id, ws.Normaliser)) }
	return id, ws.DefineCell(b.Sheet, "logZ", logZ)
}

// DefineDelta adds δ and best on one scale: as expdelta or logdelta, and on the scale in which the model is given as plain delta.
func (b *Base) DefineDelta(g, given Arithmetic, delta ws.Def[Node], best ws.Cell) (Nodes, ws.ID) {
	prefix, stem := Either(g, "exp", "log"), Either(g, "exp ", "ln ")
	delta.Logarithm, best.Logarithm = g.Log, g.Log
	if g == given {
		prefix, stem = "", ""
		best.Traits = ws.Traits{OtherScale: Either(g, ws.OpLn, ws.OpExp)}
		delta.Traits = ws.Traits{OtherScale: best.OtherScale, Means: ws.BestSoFar}
	}
	delta.Stem, best.Stem = stem+"δ", stem+best.Stem
	return b.DefineNodes(prefix+"delta", 1, b.N, delta), ws.DefineCell(b.Sheet, prefix+"best", best)
}
