package chain

import (
	"regexp"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// product returns the ID of entry (a,b) of M₁⋯Mᵢ.
func (c *Chain) product(i, a, b int) ws.ID {
	if i == 1 {
		return c.Step("M", 1, a, b)
	}
	return ws.At("product", i, c.Label(c.padded(0, a)), c.Label(c.padded(i, b)))
}

// productName returns M₁M₂M₃, or M₁…M₉.
func productName(i int) (name string) {
	if i > 4 {
		return "M₁…M" + say.Sub(i)
	}
	for k := 1; k <= i; k++ {
		name += "M" + say.Sub(k)
	}
	return name
}

var productSpelling = regexp.MustCompile(`^M1((?:M\d+)*)(\.\.\.)?M$`)

// spellsProduct reports whether a name is M1M2M3 or M1…M3, with no matrix left out or out of order.
func spellsProduct(t ws.Typed) bool {
	parts := productSpelling.FindStringSubmatch(t.Name)
	if parts == nil {
		return false
	}
	next := 2
	for _, digits := range strings.Split(parts[1], "M")[1:] {
		if digits != strconv.Itoa(next) {
			return false
		}
		next++
	}
	return t.Pos == next || (parts[2] != "" && t.Pos > next)
}

// addProducts adds the entries of M₁⋯Mᵢ. Its start row is αᵢ. Its other rows are
// cells only where M₁ has zeros there, as the book's has: then they are zero too.
func (c *Chain) addProducts() {
	rows := c.productRows()
	grid := func(i int) ws.Grid {
		return ws.Grid{Rows: len(rows), Cols: c.M, Cell: func(r, b int) ws.ID { return c.product(i, rows[r], b) }}
	}
	c.Sheet.Families["product"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) { return c.resolveProduct(t, len(rows) == c.M) },
		Shown:   func(id ws.ID) string { return ws.ID{Pos: ws.NoPos, Args: id.Args}.Spelled(productName(id.Pos)) },
		Value: func(id ws.ID) ws.Value {
			switch pair := c.LabelsOf(id); {
			case len(pair) == 0:
				return grid(id.Pos)
			case pair[0] == crf.Start:
				return c.Sheet.Value(c.Node("alpha", id.Pos, pair[1]))
			}
			return ws.Float(0)
		},
		Derive: func(id ws.ID) ws.Expr {
			pair := c.LabelsOf(id)
			if len(pair) == 0 {
				return ws.GridExpr(grid(id.Pos))
			}
			return ws.OverLabels(ws.OpSum, c.Labels.All, func(y int) ws.Expr {
				return ws.Apply(ws.OpProduct, ws.Ref(c.product(id.Pos-1, pair[0], y), ws.Previous), c.edge(Weights, id.Pos, y, pair[1]))
			})
		},
		About: func(id ws.ID) say.Text {
			if id.Args == "" {
				return say.T("the product of the first {1} matrices", "前 {1} 个矩阵之积", say.N(id.Pos))
			}
			return say.T("an entry of the product of the first {1} matrices", "前 {1} 个矩阵之积的一个元素", say.N(id.Pos))
		},
	}
	c.Sheet.Aliases = append(c.Sheet.Aliases, func(t ws.Typed) (ws.ID, bool) {
		id, err := c.resolveProduct(t, len(rows) == c.M)
		return id, err == nil && spellsProduct(t)
	})
}

// productRows returns the rows of M₁⋯Mᵢ that are cells.
func (c *Chain) productRows() (rows []int) {
	for a := range c.M {
		for b := 0; b < c.M && a != c.StartLabel && c.Padding != nil; b++ {
			if !ws.Same(c.Padding(1, a, b), ws.Float(0), 0) {
				return []int{c.StartLabel}
			}
		}
		rows = append(rows, a)
	}
	return rows
}

func (c *Chain) resolveProduct(t ws.Typed, allRows bool) (ws.ID, error) {
	if err := CheckPosition(t, 2, c.N+1); err != nil {
		return ws.ID{}, err
	}
	args := c.args(t, 2)
	if len(args) == 0 {
		return ws.At("product", t.Pos), nil
	}
	a, err := c.labelAt(0, args[0])
	if err != nil {
		return ws.ID{}, err
	}
	if len(args) != 2 || (!allRows && c.padded(0, a) != crf.Start) {
		return ws.ID{}, say.Fail("name an entry of the start row, as in {1}", "请写 start 行的元素，如 {1}", say.S(c.product(t.Pos, crf.Start, 0).String()))
	}
	b, err := c.labelAt(t.Pos, args[1])
	return c.product(t.Pos, a, b), err
}
