package hmm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Table describes a family with a cell for each state, or for each state and each of some columns, and one for them all.
type Table struct {
	Name    string
	Columns *ws.Names // nil for a vector
	Whole   say.Text  // what all the cells are
	// The functions are given a column of 0 in a vector. Derive and Input may be nil.
	Value  func(i, col int) float64
	Derive func(i, col int) ws.Expr
	About  func(i, col int) say.Text
	Input  func(i, col int) *ws.Input
}

func (t Table) width() int {
	if t.Columns == nil {
		return 1
	}
	return len(t.Columns.All)
}

// entry returns the ID of a table's cell.
func (h *HMM) entry(t Table, i, col int) ws.ID {
	if t.Columns == nil {
		return ws.Named(t.Name, h.Label(i))
	}
	return ws.Named(t.Name, h.Label(i), t.Columns.All[col])
}

// AddTable adds such a family, and returns its entries row by row.
func (h *HMM) AddTable(t Table) ws.Cells {
	grid := ws.Grid{Rows: h.M, Cols: t.width(), Cell: func(i, col int) ws.ID { return h.entry(t, i, col) }}
	if t.Columns == nil {
		grid = ws.Grid{Rows: 1, Cols: h.M, Cell: func(_, i int) ws.ID { return h.entry(t, i, 0) }}
	}
	place := func(id ws.ID) (i, col int) {
		args := id.List()
		if i, _ = h.Labels.Index(args[0]); t.Columns != nil {
			col, _ = t.Columns.Index(args[1])
		}
		return i, col
	}
	h.Sheet.Families[t.Name] = ws.Untyped{
		Resolve: func(typed ws.Typed) (ws.ID, error) { return h.resolveEntry(t, typed) },
		Value: func(id ws.ID) ws.Value {
			if id.Args == "" {
				return grid
			}
			return ws.Float(t.Value(place(id)))
		},
		Derive: func(id ws.ID) ws.Expr {
			switch {
			case id.Args == "":
				return ws.GridExpr(grid)
			case t.Derive == nil:
				return ws.Expr{}
			}
			return t.Derive(place(id))
		},
		About: func(id ws.ID) say.Text {
			if id.Args == "" {
				return t.Whole
			}
			return t.About(place(id))
		},
		Input: func(id ws.ID) *ws.Input {
			if id.Args == "" || t.Input == nil {
				return nil
			}
			return t.Input(place(id))
		},
	}
	return ws.Cells{N: h.M * t.width(), At: func(k int) ws.ID { return h.entry(t, k/t.width(), k%t.width()) }}
}

var observationAt = regexp.MustCompile(`^o(\d{1,9})$`)

// resolveEntry reads A(1,2) and the book's a₁₂; B(1,red), b₁(red) and b₁(o₂).
func (h *HMM) resolveEntry(t Table, typed ws.Typed) (ws.ID, error) {
	typed.Understood(ws.Position | ws.Arguments)
	args, wanted := typed.Values(), 1
	if t.Columns != nil {
		wanted = 2
	}
	switch missing := wanted - len(args); {
	case typed.Digits == "" && len(args) == 0:
		return ws.Named(t.Name), nil
	case missing == 2 && len(typed.Digits) == 2:
		args = strings.Split(typed.Digits, "")
	case typed.Digits != "":
		args = slices.Insert(args, 0, typed.Digits)
	}
	if len(args) != wanted || typed.End != 0 {
		return ws.ID{}, say.Fail("write it as in {1}", "请照 {1} 的样子来写", say.S(h.entry(t, 0, 0).String()))
	}
	i, err := h.Labels.Find(args[0])
	if err != nil || t.Columns == nil {
		return h.entry(t, i, 0), err
	}
	_, exact := t.Columns.Index(args[1])
	if at := observationAt.FindStringSubmatch(ws.Plain(args[1])); at != nil && !exact && t.Name == "B" {
		typed.Pos, _ = strconv.Atoi(at[1])
		return h.Emit(typed.Pos, i), chain.CheckPosition(typed, 1, h.N)
	}
	col, err := t.Columns.Find(args[1])
	return h.entry(t, i, col), err
}
