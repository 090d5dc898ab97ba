package chain

import (
	"fmt"
	"slices"
	"strconv"

	"crfx/crf"
	"crfx/internal/arith"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Typed is a model's matrices as the file gives them, in numbers or symbols.
type Typed struct {
	Labels      *ws.Names
	Start, Stop int
	// Factors holds the matrices once every symbol has a value, and is otherwise nil.
	Factors []*crf.Factor

	file     *modelfile.File
	m        int
	numbers  [][]crf.Wide        // by matrix, row by row; symbols' values filled in
	formulas map[[3]int]crf.Poly // the entries with symbols, by position, row and column
	symbols  []string
	values   map[string]crf.Wide
}

// MatrixKeys are the top-level keys of a model given by matrices.
var MatrixKeys = []string{"labels", "matrices", "start", "stop", "y"}

// ReadMatrices reads a CRF given by matrices.
func ReadMatrices(file *modelfile.File) (*Chain, error) {
	file.Root().Only(MatrixKeys...)
	typed, err := ReadTyped(file)
	if err != nil {
		return nil, err
	}
	spec := Spec{
		File: file, Labels: typed.Labels, StartLabel: typed.Start, StopLabel: typed.Stop,
		Multiplies: true, Origin: typed.Derive, Padding: typed.Entry,
	}
	if typed.Factors == nil {
		spec.Symbols = typed.symbolic()
	} else if spec.Numbers, err = crf.FromFactors(typed.Factors, typed.Start, typed.Stop); err != nil {
		return nil, say.At(file.Name, 0, err)
	}
	c, err := New(spec)
	if err != nil {
		return nil, err
	}
	c.Reference = c.NearbyMatrices
	typed.Attach(c, "M")
	c.Model.Lessons = append([]lesson.Lesson{c.matrixModelLesson()}, c.Lessons()...)
	return c, nil
}

// ReadTyped reads the keys labels, matrices, start and stop, and the symbols' values under set.
func ReadTyped(file *modelfile.File) (*Typed, error) {
	t := &Typed{file: file, Labels: file.Labels(), formulas: map[[3]int]crf.Poly{}, values: map[string]crf.Wide{}}
	t.m = len(t.Labels.All)
	if start := file.Get("start"); start.Exists() {
		t.Start = start.Among(t.Labels)
	}
	if stop := file.Get("stop"); stop.Exists() {
		t.Stop = stop.Among(t.Labels)
	}
	matrices := file.Get("matrices").List()
	if len(matrices) < 2 {
		file.Get("matrices").Fail("n positions need n+1 matrices, so at least two: the first leaves start and the last enters stop",
			"n 个位置需要 n+1 个矩阵，所以至少两个：第一个从 start 出发，最后一个进入 stop")
	}
	unbound := false
	for k := 0; k < len(matrices) && file.Err() == nil; k++ {
		entries := matrices[k].Matrix(fmt.Sprint("M", k+1), t.m, t.m)
		numbers := make([]crf.Wide, len(entries))
		for at, entry := range entries {
			number, known := t.read(entry, [3]int{k + 1, at / t.m, at % t.m})
			numbers[at], unbound = entry.CheckWeight(number), unbound || !known
		}
		t.numbers = append(t.numbers, numbers)
	}
	for k := 0; k < len(t.numbers) && !unbound && file.Err() == nil; k++ {
		factor, err := crf.Weights(t.m, t.m, t.numbers[k])
		matrices[k].Refuse(err)
		t.Factors = append(t.Factors, factor)
	}
	if last := len(t.numbers) - 1; file.Err() == nil && !file.Get("stop").Exists() && t.usesOtherColumns(last+1) {
		matrices[last].Fail("only one column of the last matrix counts, since it is the step into stop. Name that column with the line \"stop: {1}\"; or, if the matrix is meant for a position, add one more whose first column is all 1.",
			"最后一个矩阵是走向 stop 的一步，只有一列起作用。请加上一行 “stop: {1}” 指明是哪一列；如果它本该属于某个位置，请在后面再加一个第一列全为 1 的矩阵。",
			say.S(modelfile.Scalar(t.Labels.All[0])))
	}
	return t, file.Err()
}

// usesOtherColumns reports whether matrix i has entries outside the stop column, other than a plain 1.
func (t *Typed) usesOtherColumns(i int) bool {
	for at := range t.m * t.m {
		if entry := t.Entry(i, at/t.m, at%t.m); at%t.m != t.Stop && !ws.Same(entry, ws.Float(0), 0) && !ws.Same(entry, ws.Float(1), 0) {
			return true
		}
	}
	return false
}

// read returns an entry's number, if it has one, and notes its symbols.
func (t *Typed) read(entry modelfile.Node, place [3]int) (crf.Wide, bool) {
	if number, err := arith.Number(entry.Text()); err == nil {
		return number, true
	}
	formula := entry.Poly()
	t.formulas[place] = formula
	for _, term := range formula {
		for _, symbol := range term.Symbols {
			if slices.Contains(t.symbols, symbol) {
				continue
			}
			if t.symbols = append(t.symbols, symbol); len(t.symbols) > maxSymbols {
				entry.Fail("a model may have at most {1} symbols", "一个模型最多有 {1} 个符号", say.N(maxSymbols))
				return crf.Wide{}, false
			}
			if value := t.file.Setting(symbol); value.Exists() {
				t.values[symbol] = value.Number()
			}
		}
	}
	if number, known := formula.Bind(t.values).Number(); known {
		return number, true
	}
	return crf.Wide{}, false
}

const maxSymbols = 5000

// place returns where an entry stands in the file's matrices.
func (t *Typed) place(i, a, b int) [3]int {
	if a == crf.Start {
		a = t.Start
	}
	if b == crf.Stop {
		b = t.Stop
	}
	return [3]int{i, a, b}
}

func (t *Typed) poly(place [3]int) crf.Poly {
	if formula, ok := t.formulas[place]; ok {
		return formula.Bind(t.values)
	}
	return crf.Constant(t.numbers[place[0]-1][place[1]*t.m+place[2]])
}

// Entry returns entry (a,b) of matrix i as typed.
func (t *Typed) Entry(i, a, b int) ws.Value { return ws.FromPoly(t.poly(t.place(i, a, b))) }

func (t *Typed) symbolic() *crf.Symbolic {
	s := &crf.Symbolic{Start: t.Start, Stop: t.Stop, Matrices: make([][][]crf.Poly, len(t.numbers))}
	for k := range s.Matrices {
		s.Matrices[k] = make([][]crf.Poly, t.m)
		for at := range t.m * t.m {
			s.Matrices[k][at/t.m] = append(s.Matrices[k][at/t.m], t.poly([3]int{k + 1, at / t.m, at % t.m}))
		}
	}
	return s
}

// Derive writes an entry in its symbols. A plain number is given.
func (t *Typed) Derive(i, a, b int) ws.Expr {
	single := func(op ws.Op, args []ws.Expr) ws.Expr {
		if len(args) == 1 {
			return args[0]
		}
		return ws.Apply(op, args...)
	}
	var terms []ws.Expr
	for _, term := range t.formulas[t.place(i, a, b)] {
		var factors []ws.Expr
		if term.Coef.Cmp(crf.Float(1)) != 0 || len(term.Symbols) == 0 {
			factors = append(factors, ws.Expr{Op: ws.OpConst, Value: ws.Number{Wide: term.Coef}})
		}
		for _, symbol := range term.Symbols {
			factors = append(factors, ws.Ref(ws.Named("symbol", symbol), ws.Feature))
		}
		terms = append(terms, single(ws.OpProduct, factors))
	}
	if terms == nil {
		return ws.Expr{}
	}
	return single(ws.OpSum, terms)
}

// Attach makes the named family of steps editable as the typed entries, and adds a cell for each symbol.
func (t *Typed) Attach(c *Chain, family string) {
	c.Amend(family, func(entries *ws.Untyped) {
		entries.Input = func(id ws.ID) *ws.Input {
			pair := c.LabelsOf(id)
			if len(pair) != 2 {
				return nil
			}
			place := t.place(id.Pos, pair[0], pair[1])
			input := t.file.NumberInput(t.numbers[id.Pos-1][place[1]*t.m+place[2]], 0.1, 0,
				"matrices", strconv.Itoa(id.Pos-1), strconv.Itoa(place[1]), strconv.Itoa(place[2]))
			input.Write = func(typed string) (string, error) {
				_, err := arith.Poly(typed)
				return modelfile.Scalar(arith.Fold(typed)), err
			}
			if _, hasSymbols := t.formulas[place]; hasSymbols {
				input.Nudge = nil
			}
			return input
		}
	})
	symbols := ws.Cells{N: len(t.symbols), At: func(k int) ws.ID { return ws.Named("symbol", t.symbols[k]) }}
	entries := ws.Cells{N: len(t.numbers) * t.m * t.m, At: func(k int) ws.ID { return c.Step(family, 1+k/(t.m*t.m), k/t.m%t.m, k%t.m) }}
	c.Model.Inputs = symbols.Then(entries).Then(c.Model.Inputs)
	if len(t.symbols) > 0 {
		t.addSymbols(c.Sheet)
	}
}

func (t *Typed) addSymbols(sheet *ws.Sheet) {
	names := ws.NewNames(say.T("symbol", "符号"), t.symbols)
	sheet.Families["symbol"] = ws.Untyped{
		Resolve: func(typed ws.Typed) (ws.ID, error) {
			k, err := names.Find(append(typed.Values(), "")[0])
			return ws.Named("symbol", t.symbols[k]), err
		},
		Shown: func(id ws.ID) string { return say.SubDigits(id.Args) },
		Value: func(id ws.ID) ws.Value { return ws.FromPoly(crf.Symbol(id.Args).Bind(t.values)) },
		About: func(ws.ID) say.Text { return say.T("a symbol in the matrices", "矩阵中的符号") },
		Input: func(id ws.ID) *ws.Input {
			value, bound := t.values[id.Args]
			input := t.file.NumberInput(value, 0.1, 0, "set", id.Args)
			if !bound {
				input.Text = ""
			}
			return input
		},
	}
	sheet.Aliases = append(sheet.Aliases, func(typed ws.Typed) (ws.ID, bool) {
		typed.Understood(ws.WholeText)
		k, ok := names.Index(arith.SymbolName(typed.Text))
		return ws.Named("symbol", t.symbols[k]), ok
	})
}
