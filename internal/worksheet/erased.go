package worksheet

import (
	"sync"

	"crfx/internal/say"
)

// erased is a [Def] as a sheet keeps it, taking IDs in place of its type of key. A synonym has only parse.
type erased struct {
	parse  func(Typed) (ID, error)
	owns   func(ID) bool
	value  func(ID) Value
	derive func(ID) Expr
	about  func(ID) say.Text
	stem   string
	shown  func(ID) string
	input  func(ID) *Input
	frozen *Frozen
	misses func(ID) []Miss
	traits Traits

	needs       func() error
	reinterpret func(t Typed, usual func(Typed) (ID, error)) (ID, error)
	remembered  *sync.Map // values by ID, if they are kept
	overloads   []erased
}

// erase returns the family as the sheet keeps it.
func (f Family[K]) erase(def Def[K]) erased {
	keyOf := func(id ID) K {
		key, _ := f.index.Key(id)
		return key
	}
	grid := func(key K) (Grid, bool) {
		entries, isWhole := f.entries(key)
		if !isWhole {
			return Grid{}, false
		}
		return Grid{entries.Rows, entries.Cols, func(row, col int) ID { return f.At(entries.At(row, col)) }}, true
	}
	family := erased{
		parse: f.Resolve, stem: def.Stem, frozen: def.Frozen, traits: def.Traits,
		needs: def.Needs, reinterpret: def.Reinterpret,
		owns: func(id ID) bool {
			_, ok := f.index.Key(id)
			return ok
		},
	}
	family.derive = func(id ID) Expr {
		key := keyOf(id)
		if whole, ok := grid(key); ok {
			return GridExpr(whole)
		}
		if def.Derive == nil {
			return Expr{}
		}
		return def.Derive(key)
	}
	family.value = func(id ID) Value {
		key := keyOf(id)
		if whole, ok := grid(key); ok {
			return whole
		}
		if def.Value == nil {
			return nil
		}
		return def.Value(key)
	}
	if def.Remember {
		family.remembered = new(sync.Map)
	}
	family.about = func(id ID) say.Text {
		key := keyOf(id)
		if _, isWhole := f.entries(key); isWhole {
			return def.Whole(key)
		}
		return def.About(key)
	}
	if def.Shown != nil {
		family.shown = func(id ID) string { return def.Shown(keyOf(id)) }
	}
	family.input, family.misses = forEntries(f, def.Input), forEntries(f, def.Misses)
	return family
}

// forEntries adapts what only single cells have.
func forEntries[K, R any](f Family[K], answer func(K) R) func(ID) R {
	if answer == nil {
		return nil
	}
	return func(id ID) (result R) {
		if key, ok := f.Key(id); ok {
			result = answer(key)
		}
		return result
	}
}
