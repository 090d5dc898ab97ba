package report

import (
	"testing"

	"crfx/internal/draw"
	ws "crfx/internal/worksheet"
)

func TestDerivationsInTeX(t *testing.T) {
	number := func(x float64) ws.Expr { return ws.Expr{Op: ws.OpConst, Value: ws.Float(x)} }
	label := func(text string) ws.Expr { return ws.Expr{Op: ws.OpConst, Value: ws.Phrase{Plain: text}} }
	one, two := number(1), number(2)
	pen := draw.Pen{Style: draw.Style{Digits: 5}, Sheet: ws.NewSheet()}
	cell := ws.DefineCell(pen.Sheet, "c", ws.Cell{Value: func() ws.Value { return ws.Phrase{Plain: "c"} }})
	for want, e := range map[string]ws.Expr{
		`(1 + 2) \times 2`:                           ws.Apply(ws.OpProduct, ws.Apply(ws.OpSum, one, two), two),
		`1 - (-2)`:                                   ws.Apply(ws.OpDifference, one, ws.Apply(ws.OpNegate, two)),
		`1 / (2.5{\times}10^{-19})`:                  ws.Apply(ws.OpQuotient, one, number(2.5e-19)),
		`\exp(\ln(2))`:                               ws.Apply(ws.OpExp, ws.Apply(ws.OpLn, two)),
		`\ln \sum \exp \lbrace 1,\ 2 \rbrace`:        ws.Apply(ws.OpLogSumExp, one, two),
		`\max \lbrace 1,\ 2 \rbrace`:                 ws.Apply(ws.OpMax, one, two),
		`\arg\max \lbrace 1,\ 2 \rbrace`:             ws.Apply(ws.OpArgmax, one, two),
		`({}_{1},\ \backslash\text{end},\ \text{甲})`: ws.Apply(ws.OpList, label("₁"), label(`\end`), label("甲")),
	} {
		// The terminal's ASCII has other signs, which must not reach the TeX.
		for _, pen.ASCII = range []bool{false, e.Op != ws.OpList} {
			if got := derivationTeX(pen.Stages(cell, e, 8, 80)[0].Line()); got != want {
				t.Errorf("got %s\nwant %s", got, want)
			}
		}
	}
	for symbol := draw.Equals; symbol <= draw.Argmax; symbol++ {
		if symbolAtoms[symbol] == nil {
			t.Errorf("symbol %d has no TeX", symbol)
		}
	}
}

func TestAnEqualsSignInANameStartsNoStage(t *testing.T) {
	var pen draw.Pen
	lines := pen.Equation([]draw.Stage{{{pen.Span("P(A,B,C,D,E =no)", draw.Text)}}}, 16)
	if len(lines) != 2 || !lines[0].StartsStage() || lines[1].StartsStage() {
		t.Errorf("got %q", plainText(lines))
	}
}
