// Package worksheet presents a model as a lazy spreadsheet of named cells. Every
// cell has a value and a derivation whose operands are other cells, down to the
// numbers in the model file. Lessons, "why", exports and marking all read that.
package worksheet

import (
	"strconv"
	"strings"
	"unicode"

	"crfx/internal/say"
)

// NoPos is the Pos of a cell that belongs to no position.
const NoPos = -1

// ID names a cell. Each cell has exactly one ID; the zero value is no cell.
type ID struct {
	Name  string // the family: alpha, M, Z
	Pos   int
	End   int    // the last position of a segment, or 0
	Args  string // what stands between the brackets, in its plain spelling
	Scope string // what follows @: an iteration, or another view of the model
}

// JoinArgs spells labels or names as they stand between a cell's brackets.
func JoinArgs(args []string) string {
	if len(args) == 1 {
		return Quote(args[0])
	}
	quoted := make([]string, len(args))
	for k, arg := range args {
		quoted[k] = Quote(arg)
	}
	return strings.Join(quoted, ",")
}

// Quote puts a label in quotation marks if a cell's name could not hold it bare, or a sheet would take it for a remark.
func Quote(label string) string {
	if label == "" || strings.ContainsFunc(label, func(r rune) bool {
		return punctuation(r) != 0 || closingQuote(r) != 0 || r == '#' || !unicode.IsGraphic(r)
	}) {
		return strconv.Quote(label)
	}
	return label
}

// IsZero reports whether id is no cell.
func (id ID) IsZero() bool { return id.Name == "" }

// In returns the same cell in a scope.
func (id ID) In(scope string) ID {
	id.Scope = scope
	return id
}

// List returns the ID's arguments, unquoted and in order, whatever separates them.
func (id ID) List() []string {
	if !strings.Contains(id.Args, `"`) {
		return strings.FieldsFunc(id.Args, func(r rune) bool { return r == ',' || r == ';' || r == '|' || r == '=' })
	}
	tokens, _ := tokenize(id.Args)
	return wordsAmong(tokens)
}

// String returns the plain spelling that scripts and JSON use.
func (id ID) String() string { return id.spell(id.Name, strconv.Itoa) }

// Spelled returns the name with stem for its family and its position as a subscript: α₂(1).
func (id ID) Spelled(stem string) string { return id.spell(stem, say.Sub) }

func (id ID) spell(stem string, index func(int) string) string {
	if id.Pos != NoPos {
		stem += index(id.Pos)
	}
	if id.End != 0 {
		stem += ".." + index(id.End)
	}
	if id.Args != "" {
		stem += "(" + id.Args + ")"
	}
	if id.Scope != "" {
		stem += "@" + id.Scope
	}
	return stem
}

// Cells is a list of cells that is never written out.
type Cells struct {
	N  int
	At func(k int) ID
	// Locate, if set, gives the only place at which a cell could stand, which spares a search of a long list.
	Locate func(ID) int
}

// Listed returns the given cells as a list.
func Listed(ids ...ID) Cells { return Cells{N: len(ids), At: func(k int) ID { return ids[k] }} }

// Then returns the list followed by another.
func (c Cells) Then(more Cells) Cells {
	return Cells{N: c.N + more.N, At: func(k int) ID {
		if k < c.N {
			return c.At(k)
		}
		return more.At(k - c.N)
	}, Locate: func(id ID) int {
		if k := c.Index(id); k >= 0 {
			return k
		}
		if k := more.Index(id); k >= 0 {
			return c.N + k
		}
		return -1
	}}
}

// Index returns where id stands in the list, or −1.
func (c Cells) Index(id ID) int {
	if c.Locate != nil {
		if k := c.Locate(id); k >= 0 && k < c.N && c.At(k) == id {
			return k
		}
		return -1
	}
	for k := range c.N {
		if c.At(k) == id {
			return k
		}
	}
	return -1
}
