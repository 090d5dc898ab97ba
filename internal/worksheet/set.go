package worksheet

import "slices"

// Set is some of a sheet's cells, in any scope: a [Family], or the [ID] of a lone cell.
type Set interface{ Contains(ID) bool }

// Contains reports whether a cell is one of the family's, or a whole vector or matrix of them.
func (f Family[K]) Contains(id ID) bool {
	if id.Name != f.name || f.index == nil {
		return false
	}
	_, ok := f.index.Key(id.In(""))
	return ok
}

// Contains reports whether another ID is of the same cell, in any scope.
func (id ID) Contains(other ID) bool { return id.In("") == other.In("") }

// Resolve returns a lone cell if a typed name, whatever its Name, has no position or label. It serves a synonym or an alias.
func (id ID) Resolve(t Typed) (ID, error) { return Family[struct{}]{id.Name, alone{}}.Resolve(t) }

// RefuseAllBut makes each family that is defined so far answer with an error, apart from those with the given names.
func (s *Sheet) RefuseAllBut(why error, kept ...string) {
	for name, family := range s.families {
		if !slices.Contains(kept, name) {
			family.needs = func() error { return why }
			s.families[name] = family
		}
	}
}

// IsAmong reports whether a cell is in any of the sets.
func (id ID) IsAmong(sets []Set) bool {
	return slices.ContainsFunc(sets, func(set Set) bool { return set.Contains(id) })
}
