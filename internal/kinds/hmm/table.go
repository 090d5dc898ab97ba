package hmm

import (
	"slices"
	"strings"

	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Entry is a place in a table: a state's Row, and a Col that is 0 in a vector. With Row = [chain.All] it is the whole table.
type Entry struct{ Row, Col int }

// tableIndex is the index of a family with a cell for each state, or for each state and each of some columns: pi(1), B(1,red), B.
type tableIndex struct {
	states  *ws.Names
	columns *ws.Names // nil for a vector
}

// Parse implements [ws.Index]. It reads A(1,2) and the book's a₁₂; B(1,red) and b₁(red).
func (ix tableIndex) Parse(t ws.Typed) (Entry, error) {
	t.Understood(ws.Position | ws.Arguments)
	args, wanted := t.Values(), len(ix.names(Entry{}))
	switch missing := wanted - len(args); {
	case t.Digits == "" && len(args) == 0:
		return Entry{Row: chain.All}, nil
	case missing == 2 && len(t.Digits) == 2:
		args = strings.Split(t.Digits, "")
	case t.Digits != "":
		args = slices.Insert(args, 0, t.Digits)
	}
	if len(args) != wanted || t.End != 0 {
		return Entry{}, say.Fail("write it as in {1}", "请照 {1} 的样子来写", chain.Example(t, ix.Spell(Entry{})))
	}
	row, err := ix.states.Find(args[0])
	if err != nil || ix.columns == nil {
		return Entry{Row: row}, err
	}
	col, err := ix.columns.Find(args[1])
	return Entry{row, col}, err
}

// names returns the names of an entry's state and, if it has one, its column.
func (ix tableIndex) names(e Entry) []string {
	switch {
	case e.Row == chain.All:
		return nil
	case ix.columns == nil:
		return []string{ix.states.All[e.Row]}
	}
	return []string{ix.states.All[e.Row], ix.columns.All[e.Col]}
}

// Spell implements [ws.Index].
func (ix tableIndex) Spell(e Entry) ws.ID {
	return ws.ID{Pos: ws.NoPos, Args: ws.JoinArgs(ix.names(e))}
}

// Key implements [ws.Index].
func (ix tableIndex) Key(id ws.ID) (e Entry, ok bool) {
	args := id.List()
	if len(args) == 0 {
		return Entry{Row: chain.All}, true
	}
	e.Row, ok = ix.states.Index(args[0])
	if ok && ix.columns != nil {
		e.Col, ok = ix.columns.Index(args[len(args)-1])
	}
	return e, ok
}

// Entries implements [ws.Lister].
func (ix tableIndex) Entries(e Entry) (ws.Entries[Entry], bool) {
	states, isWhole := len(ix.states.All), e.Row == chain.All
	if ix.columns == nil {
		return ws.Entries[Entry]{Rows: 1, Cols: states, At: func(_, i int) Entry { return Entry{Row: i} }}, isWhole
	}
	return ws.Entries[Entry]{Rows: states, Cols: ix.width(), At: func(i, col int) Entry { return Entry{i, col} }}, isWhole
}

func (ix tableIndex) width() int {
	if ix.columns == nil {
		return 1
	}
	return len(ix.columns.All)
}

// Table is a handle on such a family.
type Table struct {
	ws.Family[Entry]
	index tableIndex
}

// DefineTable adds a family with a cell for each state and each of the columns, or with nil columns for each state.
func (h *HMM) DefineTable(name string, columns *ws.Names, def ws.Def[Entry]) Table {
	index := tableIndex{h.Labels, columns}
	return Table{ws.Define(h.Sheet, name, index, def), index}
}

// At returns the cell in state i's row and a column.
func (t Table) At(i, col int) ws.ID { return t.Family.At(Entry{i, col}) }

// Of returns state i's cell in a vector.
func (t Table) Of(i int) ws.ID { return t.At(i, 0) }

// Columns returns the names of the columns, or nil for a vector.
func (t Table) Columns() *ws.Names { return t.index.columns }

// Entry returns the k-th entry, counting row by row.
func (t Table) Entry(k int) Entry { return Entry{k / t.index.width(), k % t.index.width()} }

// Cells lists the cells row by row.
func (t Table) Cells() ws.Cells {
	cells := t.List(len(t.index.states.All)*t.index.width(), t.Entry)
	cells.Locate = func(id ws.ID) int {
		if e, ok := t.Key(id); ok {
			return e.Row*t.index.width() + e.Col
		}
		return -1
	}
	return cells
}
