// Package learn gives a model that has data its Learn lesson, and the cells of
// learning: a CRF's or MEMM's weights by any method of package train, and an
// HMM's probabilities by counting or Baum–Welch.
//
// Every state that learning passes through is a sheet of its own behind @. Z@3 is
// Z after three updates, Z@3.x2 the same on the data's second sequence, and Z@3.t1
// on the first test sequence. They are made when asked for, and so are the updates.
package learn

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"crfx/internal/kinds/chain"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// material is what a file of any kind gives to learn from, and its settings.
type material struct {
	file       *modelfile.File
	labels     *ws.Names
	data, test []*item
	knobs      knobs
}

// course is the sheets that learning passes through.
type course struct {
	*material
	// shown is the update whose parameters the plain cells and the other lessons have.
	shown int
	root  *chain.Chain

	// settle waits for update k, and returns it or the earlier one at which learning had finished.
	settle func(k int) (int, error)
	// build makes the chain of an item, or with nil of the model's own x, after update k.
	build func(k int, on *item) (*chain.Chain, error)

	mu     sync.Mutex
	chains map[place]*chain.Chain
	held   int // about how many numbers they hold
}

// place is a sequence under the parameters after some update. A nil item is the model's own x.
type place struct {
	update int
	on     *item
}

// lastUpdate stands for the update at which learning ends.
const lastUpdate = 1 << 30

// plainScope returns what follows @ for a sequence under the parameters that the plain cells have.
func (c *course) plainScope(on *item) string {
	if on == nil || on.own {
		return ""
	}
	return on.first.name
}

// scope returns what follows @ for a sequence after update k.
func (c *course) scope(k int, on *item) string {
	switch sequence := c.plainScope(on); {
	case k == 0 && c.shown == 0:
		return sequence
	case sequence == "":
		return strconv.Itoa(k)
	default:
		return strconv.Itoa(k) + "." + sequence
	}
}

// at returns a cell of the model's own sheet after update k.
func (c *course) at(k int, id ws.ID) ws.ID { return id.In(c.scope(k, nil)) }

var scopeParts = regexp.MustCompile(`^(?:(0|[1-9]\d{0,7}|last)(?:\.|$))?(?:([xt])([1-9]\d{0,7}))?$`)

// open is the root sheet's way into the scopes.
func (c *course) open(scope string) (*ws.Sheet, error) {
	parts := scopeParts.FindStringSubmatch(scope)
	if parts == nil {
		return nil, nil
	}
	k := c.shown
	if parts[1] == "last" {
		k = lastUpdate
	} else if parts[1] != "" {
		k, _ = strconv.Atoi(parts[1])
	}
	var on *item
	if parts[2] != "" {
		items, key := c.data, "data"
		if parts[2] == "t" {
			items, key = c.test, "test"
		}
		number, _ := strconv.Atoi(parts[3])
		if number > len(items) {
			return nil, say.Fail("there is no @{1}: \"{2}\" lists {3}", "没有 @{1}：“{2}” 中共有 {3}", say.S(scope), say.S(key), sequences(len(items)))
		}
		on = items[number-1]
	}
	k, err := c.settle(k)
	if err != nil {
		return nil, err
	}
	inner, err := c.chainAt(place{k, on})
	if err != nil {
		return nil, err
	}
	return inner.Sheet, nil
}

func (c *course) chainAt(p place) (*chain.Chain, error) {
	c.mu.Lock()
	known := c.chains[p]
	c.mu.Unlock()
	if known != nil {
		return known, nil
	}
	built, err := c.build(p.update, p.on)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.chains == nil || c.held > 4*keptNumbers {
		c.chains, c.held = map[place]*chain.Chain{}, 0
	}
	const perChain, perInput = 5000, 50
	c.held += perChain + perInput*built.Model.Inputs.N + 4*built.N*built.M
	c.chains[p] = built
	return built, nil
}

// chainOf returns the chain that names an item's cells after update k, which has been reached.
func (c *course) chainOf(k int, on *item) *chain.Chain {
	p := place{k, on.first}
	if on.own {
		if c.scope(k, on) == "" {
			return c.root
		}
		p.on = nil
	}
	inner, _ := c.chainAt(p) // every item was found possible before learning began
	return inner
}

// onPath returns a family's cell for an item's own labels after update k: P(1,2,2)@3.x2.
func (c *course) onPath(name string, k int, on *item) ws.ID {
	return c.chainOf(k, on).OnPath(name, on.y).In(c.scope(k, on))
}

// bestPath returns the cell of an item's best path after update k.
func (c *course) bestPath(k int, on *item) ws.ID { return ws.Named("path").In(c.scope(k, on)) }

// fileFor returns the file that an inner chain reads: for an item, one that only gives its labels as y.
func (c *course) fileFor(on *item) *modelfile.File {
	if on == nil {
		return c.file.Detached()
	}
	text := "{}"
	if on.y != nil {
		text = "y: " + modelfile.WordList(c.names(on.y))
	}
	file, _ := c.file.Sibling(c.file.Name, text) // WordList writes valid YAML
	return file
}

func (c *course) names(path []int) []string {
	names := make([]string, len(path))
	for i, y := range path {
		names[i] = c.labels.All[y]
	}
	return names
}

// attach gives the model's own chain the scopes, the settings and the data's counts.
func (c *course) attach(root *chain.Chain) {
	c.root = root
	root.Sheet.Scopes = append(root.Sheet.Scopes, c.open)
	c.knobs.addTo(root)
	c.addCounts()
}

// freeze takes the named families off the root's inputs while it shows them after some updates.
func (c *course) freeze(names ...string) {
	if c.shown == 0 {
		return
	}
	frozen := &ws.Frozen{By: afterID, Why: say.T(
		"These are the parameters after {1}, so they cannot be edited. Set after to 0 to edit those that learning starts from.",
		"这是 {1}之后的参数，不能直接修改。把 after 设为 0，就可以修改学习的初值。", updates(c.shown))}
	for _, name := range names {
		if _, has := c.root.Sheet.Families[name]; has {
			c.root.Amend(name, func(f *ws.Untyped) { f.Input, f.Frozen = nil, frozen })
		}
	}
	var kept []ws.ID
	for k := range c.root.Model.Inputs.N {
		if id := c.root.Model.Inputs.At(k); !slices.Contains(names, id.Name) {
			kept = append(kept, id)
		}
	}
	c.root.Model.Inputs = ws.Listed(kept...)
}

// stage is the sheet of the model's own x after update k, while it gets the cells of learning.
type stage struct {
	*chain.Chain
	k int
	// inner says that the sheet is behind @.
	inner bool
}

// outward readies a derivation, whose IDs are as the user would type them, for this sheet.
func (s stage) outward(e ws.Expr) ws.Expr {
	if !s.inner {
		return e
	}
	return e.Rewrite(func(ref ws.Expr) ws.Expr {
		if ref.Ref.Scope == "" {
			ref.Ref.Scope = ws.Outer
		}
		return ref
	})
}

// single adds a family of one cell. Without a value, its derivation is evaluated.
func (s stage) single(name string, about say.Text, value func() float64, derive func() ws.Expr) {
	family := ws.Untyped{
		Resolve: ws.Plainly(name),
		Derive:  func(ws.ID) ws.Expr { return s.outward(derive()) },
		About:   func(ws.ID) say.Text { return about },
	}
	if value != nil {
		family.Value = func(ws.ID) ws.Value { return chain.Score(value()) }
	}
	s.Sheet.Families[name] = family
}

// guard makes families refuse their cells if learning cannot begin.
func (s stage) guard(failure func() error, names ...string) {
	for _, name := range names {
		s.Amend(name, func(f *ws.Untyped) {
			resolve := f.Resolve
			f.Resolve = func(t ws.Typed) (ws.ID, error) {
				id, err := resolve(t)
				if err == nil {
					err = failure()
				}
				return id, err
			}
		})
	}
}

func ref(id ws.ID) ws.Expr { return ws.Ref(id, ws.NoRole) }

func plus(terms ...ws.Expr) ws.Expr {
	return sumOf(len(terms), func(k int) ws.Expr { return terms[k] })
}
func minus(a, b ws.Expr) ws.Expr       { return ws.Apply(ws.OpDifference, a, b) }
func times(factors ...ws.Expr) ws.Expr { return ws.Apply(ws.OpProduct, factors...) }
func over(a, b ws.Expr) ws.Expr        { return ws.Apply(ws.OpQuotient, a, b) }
func ln(a ws.Expr) ws.Expr             { return ws.Apply(ws.OpLn, a) }

// sumOf is a sum, or its only term.
func sumOf(n int, term func(k int) ws.Expr) ws.Expr {
	if n == 1 {
		return term(0)
	}
	return ws.Over(ws.OpSum, n, term)
}

// solved is a value that an algorithm found from the given cells.
func solved(value float64, from ...ws.ID) ws.Expr {
	e := ws.Over(ws.OpSolved, len(from), func(k int) ws.Expr { return ref(from[k]) })
	e.Value = chain.Score(value)
	return e
}
