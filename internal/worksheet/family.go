package worksheet

import (
	"errors"

	"crfx/internal/say"
)

// Index is the set of keys by which a family tells its cells apart: positions, nodes, paths.
type Index[K any] interface {
	// Parse reads a typed name, whose Name is the family's own. It is the only check: all else is
	// called with keys that it could return. See [Part] for what it may leave unread.
	Parse(t Typed) (K, error)
	// Spell returns a key's ID, less the Name.
	Spell(key K) ID
	// Key undoes Spell. It is not ok for an ID that an overload of the same name has spelled.
	Key(id ID) (key K, ok bool)
}

// Lister is an Index in which some keys stand for a whole vector or matrix of the others.
type Lister[K any] interface {
	Entries(key K) (entries Entries[K], isWhole bool)
}

// Entries is the keys of a matrix, or with one row of a vector.
type Entries[K any] struct {
	Rows, Cols int
	At         func(row, col int) K
}

// Def defines the cells of a family. Only About is required.
type Def[K any] struct {
	// Value gives a cell's value. Where it is nil or returns nil, the derivation is evaluated.
	Value func(K) Value
	// Derive gives the derivation. Where it is nil or returns the zero Expr, the cell is given.
	Derive func(K) Expr
	// About says in a phrase what a cell is. Whole does so for a Lister's vectors and matrices, which need nothing else.
	About, Whole func(K) say.Text

	// Stem is the family's name on screen, such as α. Shown, if set, gives a cell's whole name instead.
	Stem  string
	Shown func(K) string
	// Input is set where the user may change cells. It returns nil for those that are not inputs.
	Input func(K) *Input
	// Frozen is set where the cells would be inputs, but for the value of another.
	Frozen *Frozen
	// Misses lists terms that come close to being in the derivation, but are not.
	Misses func(K) []Miss
	// Needs, if set, says why the family has no cells at present, or returns nil.
	Needs func() error
	// Remember keeps values that take long to compute.
	Remember bool
	// Reinterpret, if set, reads the family's name first. It may rewrite it for the usual reading, or give another family's cell.
	Reinterpret func(t Typed, usual func(Typed) (ID, error)) (ID, error)
	Traits
}

// Family is a handle on the cells that share a name and a type of key. Only [Define], [Overload] and [Declare] make one.
type Family[K any] struct {
	name  string
	index Index[K]
}

// Name returns the name that users type.
func (f Family[K]) Name() string { return f.name }

// At returns the ID of a cell.
func (f Family[K]) At(key K) ID {
	id := f.index.Spell(key)
	id.Name = f.name
	return id
}

// Ref returns a cell as an operand.
func (f Family[K]) Ref(key K, role Role) Expr { return Ref(f.At(key), role) }

// Key returns the key of a cell, if it is one of this family's and no whole vector or matrix. Its scope does not matter.
func (f Family[K]) Key(id ID) (key K, ok bool) {
	if id.Name != f.name || f.index == nil {
		return key, false
	}
	key, ok = f.index.Key(id.In(""))
	if !ok {
		return key, false
	}
	_, isWhole := f.entries(key)
	return key, !isWhole
}

// List returns n of the family's cells.
func (f Family[K]) List(n int, key func(k int) K) Cells {
	return Cells{N: n, At: func(k int) ID { return f.At(key(k)) }}
}

// Locating returns the Locate of a list or a run of the family's cells, given each key's place. Any other cell is at −1.
func (f Family[K]) Locating(place func(K) int) func(ID) int {
	return func(id ID) int {
		if key, ok := f.Key(id); ok {
			return place(key)
		}
		return -1
	}
}

// Resolve returns the cell that a name's position and brackets give, whatever its Name.
func (f Family[K]) Resolve(t Typed) (ID, error) {
	t.Name = f.name
	key, err := f.index.Parse(t)
	if err != nil {
		return ID{}, err
	}
	return f.At(key), nil
}

func (f Family[K]) entries(key K) (Entries[K], bool) {
	if lister, ok := f.index.(Lister[K]); ok {
		return lister.Entries(key)
	}
	return Entries[K]{}, false
}

// Define adds a family to a sheet. It panics if the name is taken.
func Define[K any](s *Sheet, name string, index Index[K], def Def[K]) Family[K] {
	f := Family[K]{name, index}
	s.add(name, f.erase(def))
	return f
}

// Overload gives a name that is defined further cells, with another type of key: P is the probability of a
// label, of a step and of a path. A typed name goes to the first index that parses it. Its error is that of the
// first that does not answer with [OtherForm]. Needs and Reinterpret of the first definition hold for all.
func Overload[K any](s *Sheet, name string, index Index[K], def Def[K]) Family[K] {
	f := Family[K]{name, index}
	first, defined := s.families[name]
	if !defined {
		panic("worksheet: no family " + name + " to overload")
	}
	first.overloads = append(first.overloads, f.erase(def))
	s.families[name] = first
	return f
}

// otherForm is the error of an index that a name was not meant for.
type otherForm struct{ error }

func (e otherForm) Unwrap() error { return e.error }

// OtherForm marks an index's error as saying that the name has another shape than its own.
func OtherForm(err error) error { return otherForm{err} }

func isOtherForm(err error) bool {
	_, is := errors.AsType[otherForm](err)
	return is
}

// Cell defines a cell that is alone in its family, such as Z. Its fields are those of a [Def].
type Cell struct {
	Value  func() Value
	Derive func() Expr
	About  say.Text
	Stem   string
	Input  func() *Input
	Needs  func() error
	// Remember keeps a value that takes long to compute.
	Remember bool
	// Describe stands in for an About that takes long to compute.
	Describe func() say.Text
	Traits
}

// DefineCell adds such a cell to a sheet, and returns its ID. It panics if the name is taken.
func DefineCell(s *Sheet, name string, cell Cell) ID {
	about := Always[struct{}](cell.About)
	if cell.Describe != nil {
		about = ignoringKey(cell.Describe)
	}
	return Define(s, name, alone{}, Def[struct{}]{
		Value: ignoringKey(cell.Value), Derive: ignoringKey(cell.Derive), Input: ignoringKey(cell.Input),
		About: about, Stem: cell.Stem, Needs: cell.Needs, Remember: cell.Remember, Traits: cell.Traits,
	}).At(struct{}{})
}

func ignoringKey[R any](answer func() R) func(struct{}) R {
	if answer == nil {
		return nil
	}
	return func(struct{}) R { return answer() }
}

// Always is the About of a family whose cells are all described alike.
func Always[K any](about say.Text) func(K) say.Text { return func(K) say.Text { return about } }

// Synonym adds a name that has no cells of its own, but stands for those of other families, as γ does for P.
func (s *Sheet) Synonym(name string, resolve func(Typed) (ID, error)) {
	s.add(name, erased{parse: resolve})
}

// Refuse adds names that other models have, to say why this one does not.
func (s *Sheet) Refuse(why error, names ...string) {
	for _, name := range names {
		s.Synonym(name, func(Typed) (ID, error) { return ID{}, why })
	}
}
