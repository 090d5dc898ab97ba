package graph

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/crf/graph"
	"crfx/internal/arith"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// entry returns the cell that holds factor k's entry at y: ψ₂(B=0,C=1), or in a directed model θ(C=1|B=0).
func (g *model) entry(k int, y graph.Assignment) ws.ID {
	return g.entryAt(k, termsAt(g.factors[k].Over, y))
}

func (g *model) entryAt(k int, row []term) ws.ID {
	if last := len(row) - 1; g.dag != nil {
		return g.id("theta", cell{pos: ws.NoPos, args: row[last:], given: row[:last]})
	}
	return g.id("psi", about(row...).at(k+1))
}

// entries returns factor k's cells in the order of its table.
func (g *model) entries(k int) ws.Cells {
	over := g.factors[k].Over
	return ws.Cells{
		N: len(g.factors[k].Table), At: func(e int) ws.ID { return g.entryAt(k, g.row(over, e)) },
		Locate: func(id ws.ID) int {
			c := g.cellOf(id)
			return g.m.Index(over, assigning(g.given, c.args, c.given))
		},
	}
}

// allEntries returns the cells of every factor.
func (g *model) allEntries() ws.Cells {
	before := make([]int, len(g.factors)+1)
	for k, f := range g.factors {
		before[k+1] = before[k] + len(f.Table)
	}
	return ws.Cells{N: before[len(g.factors)], At: func(e int) ws.ID {
		k := sort.SearchInts(before, e+1) - 1
		return g.entries(k).At(e - before[k])
	}}
}

// weigh refers to some factors' entries at y.
func (g *model) weigh(factors []int, y graph.Assignment) []ws.Expr {
	refs := make([]ws.Expr, len(factors))
	for place, k := range factors {
		refs[place] = ws.Ref(g.entry(k, y), ws.Edge)
		if len(g.factors[k].Over) == 1 {
			refs[place].Role = ws.Emission
		}
	}
	return refs
}

// conditional is P(yᵥ | all the others) at y, in which only the factors over v do not cancel.
func (g *model) conditional(t term, y graph.Assignment) ws.Expr {
	return g.share(t, func(t term) ws.Expr { return times(g.weigh(g.m.Touching(t.v), assigning(y, []term{t}))...) })
}

// factorOf returns the factor that a cell's name points to, or −1.
func (g *model) factorOf(c cell) int {
	if len(c.args) == 0 {
		return -1
	}
	scope := sorted(variablesOf(c.args), variablesOf(c.given))
	for _, k := range g.m.Touching(c.last().v) {
		over := g.factors[k].Over
		if slices.Equal(sorted(over), scope) && (c.pos == ws.NoPos || c.pos == k+1) && (g.dag == nil || over[len(over)-1] == c.last().v) {
			return k
		}
	}
	return -1
}

func (g *model) addFactors() {
	if len(g.factors) == 0 {
		return
	}
	locate := func(c cell) (k, e int) {
		k = g.factorOf(c)
		for _, v := range g.factors[k].Over {
			row := slices.Concat(c.given, c.args)
			e = e*g.m.Size(v) + row[slices.Index(variablesOf(row), v)].value
		}
		return k, e
	}
	f := family{
		name: "psi", stem: "ψ",
		check: func(c *cell) error {
			k := g.factorOf(*c)
			if k < 0 || len(c.lead) > 0 || !hasValues(c.args, c.given) {
				return say.Fail("it takes a value for each variable of one of the file's tables, as in {1}", "它要给出文件中某张表里每个变量的取值，如 {1}", say.S(g.entries(0).At(0).In("").String()))
			}
			*c = g.cellOf(g.entry(k, assigning(g.given, c.args, c.given)))
			return nil
		},
		value: func(c cell) ws.Value {
			k, e := locate(c)
			return ws.Number{Wide: g.factors[k].Table[e]}
		},
		about: func(c cell) say.Text {
			return say.T("the weight that factor {1} gives {2}", "第 {1} 个因子给 {2} 的权重", say.N(c.pos), g.said(c.args...))
		},
		input: func(c cell) *ws.Input { return g.entryInput(locate(c)) },
	}
	if g.dag != nil {
		f.name, f.stem = "theta", "θ"
		f.about = func(c cell) say.Text {
			if len(c.given) == 0 {
				return say.T("the table's probability of {1}", "表中 {1} 的概率", g.said(c.args...))
			}
			return say.T("an entry in the table of {1}", "{1} 的条件概率表中的一项", g.say(c.last().v))
		}
	}
	g.add(f)
	g.readingBareValues(f.name, func(t ws.Typed) []int {
		if t.Pos < 1 || t.Pos > len(g.factors) {
			return nil
		}
		return g.factors[t.Pos-1].Over
	})
}

// readingBareValues lets a family's names list values alone, one for each of some variables in order.
func (g *model) readingBareValues(name string, variables func(ws.Typed) []int) {
	f := g.sheet.Families[name]
	resolve := f.Resolve
	f.Resolve = func(t ws.Typed) (ws.ID, error) {
		id, err := resolve(t)
		if err != nil {
			return resolve(g.keyed(t, variables(t)))
		}
		return id, nil
	}
	g.sheet.Families[name] = f
}

// entryInput changes entry e of factor k. The others of a conditional's row make room, so that it still adds up to 1.
func (g *model) entryInput(k, e int) *ws.Input {
	f := g.factors[k]
	keys := []string{g.way, strconv.Itoa(k), "table"}
	for _, value := range g.m.Values(f.Over, e) {
		keys = append(keys, strconv.Itoa(value))
	}
	if g.dag == nil {
		notch := 0.1
		if f.Table[e].Float64() >= 2 {
			notch = 1
		}
		return g.file.NumberInput(f.Table[e], notch, 0, keys...)
	}
	input := g.file.NumberInput(f.Table[e], 0.05, 0, keys...)
	size, nudge := g.m.Size(f.Over[len(f.Over)-1]), input.Nudge
	row := f.Table[e-e%size:][:size]
	input.Keys = keys[:len(keys)-1]
	input.Nudge = func(direction int) string {
		if direction > 0 && f.Table[e].Float64() > 0.95 {
			return "1"
		}
		return nudge(direction)
	}
	input.Write = func(typed string) (string, error) {
		number, err := arith.Number(typed)
		if err != nil {
			return "", err
		}
		if p := number.Float64(); p < 0 || p > 1 {
			return "", say.Fail("a probability lies between 0 and 1", "概率必须在 0 与 1 之间")
		}
		return rescaled(row, e%size, number.Float64()), nil
	}
	return input
}

// rescaled writes a distribution with one entry changed to p, and the others in their old proportions.
func rescaled(row []crf.Wide, changed int, p float64) string {
	rest, items := 0.0, make([]string, len(row))
	for k, w := range row {
		if k != changed {
			rest += w.Float64()
		}
	}
	for k, w := range row {
		switch {
		case k == changed:
			items[k] = crf.Float(p).String()
		case rest == 0:
			items[k] = crf.Float((1 - p) / float64(len(row)-1)).String()
		default:
			items[k] = crf.Float((1 - p) * w.Float64() / rest).String()
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}
