package worksheet

import (
	"strings"

	"crfx/internal/arith"
	"crfx/internal/say"
)

// Names is an ordered set of users' names: labels, features, symbols, variables.
type Names struct {
	All   []string
	noun  say.Text
	index map[string]int
}

// NewNames indexes a list. The noun says in errors what its entries are.
func NewNames(noun say.Text, all []string) *Names {
	names := &Names{All: all, noun: noun, index: make(map[string]int, len(all))}
	for k, name := range all {
		names.index[name] = k
	}
	return names
}

// Index returns the place of a name that is spelled exactly.
func (n *Names) Index(name string) (int, bool) {
	k, ok := n.index[name]
	return k, ok
}

// Find returns the place of a typed name. Full-width forms, subscripts and
// letter case are forgiven as long as only one name fits.
func (n *Names) Find(typed string) (int, error) {
	if k, ok := n.index[typed]; ok {
		return k, nil
	}
	found, fits, folded := 0, 0, arith.SymbolName(typed)
	for k, name := range n.All {
		if strings.EqualFold(arith.Fold(name), folded) {
			found, fits = k, fits+1
		}
	}
	if fits == 1 {
		return found, nil
	}
	return 0, say.Fail("there is no {1} {2}. {3}", "没有{1} {2}。{3}", n.noun, say.Quote(typed), say.Suggest(typed, n.All))
}

// Spelled reads names of one character each that are run together, as in the path 121.
func (n *Names) Spelled(word string) (places []int, ok bool) {
	if _, isName := n.index[word]; isName {
		return nil, false
	}
	for _, r := range arith.Fold(word) {
		k, known := n.index[string(r)]
		if !known {
			return nil, false
		}
		places = append(places, k)
	}
	return places, true
}
