package worksheet

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"crfx/crf"
	"crfx/internal/say"
)

// Untyped is the cells that share a name. Resolve is the only check: the other
// functions are called with IDs that it would return.
type Untyped struct {
	// Resolve returns the one ID of what was typed, which may be of another family. See Part for what it may leave unread.
	Resolve func(Typed) (ID, error)
	// Value gives the cell's value. If nil, the derivation is evaluated.
	Value func(ID) Value
	// Derive gives the derivation. If nil, the cells are given.
	Derive func(ID) Expr
	// About says in a phrase what the cell is.
	About func(ID) say.Text

	// Stem is the family's name on screen, such as α. Shown, if set, gives the whole name instead.
	Stem  string
	Shown func(ID) string
	// Input is set where the user may change cells; it returns nil for those that are not inputs.
	Input func(ID) *Input
	// Frozen is set where the cells would be inputs, but for the value of another.
	Frozen *Frozen
	// Misses lists terms that come close to being in the derivation, but are not.
	Misses func(ID) []Miss
	Traits

	owns        func(ID) bool
	needs       func() error
	reinterpret func(t Typed, usual func(Typed) (ID, error)) (ID, error)
	remembered  *sync.Map // values by ID, if they are kept
	overloads   []Untyped
}

// forms returns the family's first definition and its overloads.
func (u Untyped) forms() []Untyped { return append([]Untyped{u}, u.overloads...) }

// resolve reads a name that is the family's.
func (u Untyped) resolve(t Typed) (ID, error) {
	if u.needs != nil {
		if err := u.needs(); err != nil {
			return ID{}, err
		}
	}
	if u.reinterpret != nil {
		return u.reinterpret(t, u.resolveInAnyForm)
	}
	return u.resolveInAnyForm(t)
}

func (u Untyped) resolveInAnyForm(t Typed) (ID, error) {
	understood := *t.understood
	id, refusal := u.Resolve(t)
	for k := 0; k < len(u.overloads) && refusal != nil; k++ {
		*t.understood = understood // a form that gave up answers for nothing
		other, err := u.overloads[k].Resolve(t)
		if err == nil || (isOtherForm(refusal) && !isOtherForm(err)) {
			id, refusal = other, err
		}
	}
	return id, refusal
}

// Frozen says which input keeps a cell from being changed, and why.
type Frozen struct {
	By  ID
	Why say.Text
}

// Miss is a term that a derivation lacks, and why.
type Miss struct {
	Term Expr
	Why  say.Text
}

// Input says how a cell is changed: by rewriting one value in the model file's text.
type Input struct {
	Text string // as it stands now, for the user to edit
	Line int    // in the file, or 0
	// Keys lead from the top of the file to the value: "features", "3", "weight".
	// Without them the value is kept under the key "set", by the cell's name.
	Keys []string
	// Drops lists top-level keys that a new value makes stale.
	Drops []string
	// Write checks what the user typed and returns it as YAML. If nil, the input is a number.
	Write func(typed string) (string, error)
	// Nudge returns what to type for one notch up (+1) or down (−1). It may be nil.
	Nudge func(direction int) string
	// Passing marks a choice of what to look at, which is not worth asking to save.
	Passing bool
	// Selects marks a choice among sets of other inputs, as a method of learning has settings of its own.
	Selects bool
}

// Leads reports whether setting the input may undo what was set before.
func (i *Input) Leads() bool { return i.Selects || len(i.Drops) > 0 }

// Outer, as the scope of an operand within a scope, means the cell of the sheet around it.
const Outer = "^"

// Sheet is a model's worksheet. A kind of model fills it in while it is built; it does not change afterwards.
type Sheet struct {
	Families map[string]Untyped
	// Aliases resolve names that are no family's, such as a feature's bare name. The first that knows one wins.
	Aliases []func(Typed) (ID, bool)
	// Implies, if set, reports whether every cell already has these conditions, as with the x of P(y|x).
	Implies func(given []Arg) bool
	// HasOwnX says that x names something in the model, so that it cannot be the idle x of Z(x).
	HasOwnX bool
	// Scopes open the sheets behind @. The first that returns a sheet or an error wins.
	Scopes []func(scope string) (*Sheet, error)
	// Variants are other ways to work the sheet, right and wrong, that a marker should know.
	Variants []Variant
	// Condition, if set, follows every cell's description, to set a sheet behind @ apart from the one around it.
	Condition say.Text

	hasNumberedNames bool // whether some family's name ends in a digit, as l2 does
}

func (s *Sheet) add(name string, family Untyped) {
	if _, taken := s.Families[name]; taken {
		panic("worksheet: the family " + name + " is defined twice")
	}
	_, digits := cutDigits(name)
	s.Families[name], s.hasNumberedNames = family, s.hasNumberedNames || digits != ""
}

// IsDefined reports whether a name is a family's.
func (s *Sheet) IsDefined(name string) bool {
	_, defined := s.Families[name]
	return defined
}

// Names returns the families' names, sorted.
func (s *Sheet) Names() []string { return slices.Sorted(maps.Keys(s.Families)) }

// NewSheet returns a sheet with no cells.
func NewSheet() *Sheet { return &Sheet{Families: map[string]Untyped{}} }

// AddScope puts the sheet that open returns behind @name.
func (s *Sheet) AddScope(name string, open func() *Sheet) {
	s.Scopes = append(s.Scopes, func(scope string) (*Sheet, error) {
		if scope != name {
			return nil, nil
		}
		return open(), nil
	})
}

// Resolve returns the cell that a user named.
func (s *Sheet) Resolve(text string) (ID, error) {
	t, err := Parse(text)
	if err != nil {
		if id, ok := s.alias(Typed{Text: t.Text, Pos: NoPos}); ok {
			return id, nil
		}
		return ID{}, err
	}
	return s.ResolveTyped(t)
}

// ResolveInput returns the input that a user named. A feature's or a symbol's own
// name comes first here, even if a cell is spelled the same way.
func (s *Sheet) ResolveInput(text string) (ID, error) {
	t, _ := Parse(text)
	if id, ok := s.alias(t); ok && s.Input(id) != nil {
		return id, nil
	}
	id, err := s.Resolve(text)
	if frozen := s.Frozen(id); err == nil && frozen != nil {
		err = &say.Error{Text: frozen.Why}
	} else if err == nil && s.Input(id) == nil {
		err = say.Fail("{1} is computed from other cells, so it cannot be set",
			"{1} 是由其他单元格算出的，不能直接设定", say.S(s.Shown(id)))
	}
	return id, err
}

// ResolveTyped is Resolve for a name already taken apart.
func (s *Sheet) ResolveTyped(t Typed) (ID, error) {
	if scope := t.Scope; scope != "" {
		inner, err := s.scope(scope)
		if err != nil {
			return ID{}, err
		}
		t.Scope = ""
		id, err := inner.ResolveTyped(t)
		return id.In(scope), err
	}
	if s.hasNumberedNames && t.Digits != "" && len(s.spellings(t.Name+t.Digits)) > 0 {
		t.Name, t.Digits, t.Pos = t.Name+t.Digits, "", NoPos
	}
	var refusal error
	for _, name := range s.spellings(t.Name) {
		if name != t.Name && len(t.Args) == 0 { // the user's own symbol p is nearer than the family P
			if id, ok := s.alias(t); ok && s.Shown(id) == say.SubDigits(t.Text) {
				return id, nil
			}
		}
		id, err := s.resolveWhole(t, s.Families[name].resolve)
		if err == nil {
			return id, nil
		}
		if refusal == nil {
			refusal = say.Fail("{1}: {2}", "{1}：{2}", say.Quote(t.Text), say.Explain(err))
		}
	}
	id, err := s.resolveWhole(t, s.byAlias)
	switch {
	case err == nil:
		return id, nil
	case refusal != nil:
		return ID{}, refusal
	case !errors.Is(err, errNoAlias):
		return ID{}, say.Fail("{1}: {2}", "{1}：{2}", say.Quote(t.Text), say.Explain(err))
	}
	names := s.Names()
	hint := say.T("Its cells are {1}.", "它的单元格有 {1}。", say.Enumerate(names))
	if _, ok := say.Closest(t.Name, names); ok {
		hint = say.Suggest(t.Name, names)
	}
	return ID{}, say.Fail("this model has no cell {1}. {2}", "这个模型没有单元格 {1}。{2}", say.Quote(t.Text), hint)
}

// spellings returns the families that a name may mean: its own first, then those in another letter case.
func (s *Sheet) spellings(typed string) (names []string) {
	for name := range s.Families {
		if name != typed && strings.EqualFold(name, typed) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if _, ok := s.Families[typed]; ok {
		names = slices.Insert(names, 0, typed)
	}
	return names
}

func (s *Sheet) alias(t Typed) (ID, bool) {
	id, err := s.resolveWhole(t, s.byAlias)
	return id, err == nil
}

var errNoAlias = errors.New("no alias has this name")

func (s *Sheet) byAlias(t Typed) (ID, error) {
	for _, alias := range s.Aliases {
		*t.understood = 0 // an alias that gave up answers for nothing
		if id, ok := alias(t); ok {
			return id, nil
		}
	}
	return ID{}, errNoAlias
}

func (s *Sheet) scope(name string) (*Sheet, error) {
	for _, open := range s.Scopes {
		if inner, err := open(name); inner != nil || err != nil {
			return inner, err
		}
	}
	return nil, say.Fail("this model has no cells under @{1}", "这个模型没有 @{1} 之下的单元格", say.S(name))
}

// Has reports whether an ID, which may come from another sheet, names a cell of this one.
func (s *Sheet) Has(id ID) bool {
	own, err := s.Resolve(id.String())
	return err == nil && own == id
}

// family returns the family that answers for a cell, and the cell's ID within its scope.
func (s *Sheet) family(id ID) (Untyped, ID) {
	if id.Scope != "" {
		s, _ = s.scope(id.Scope)
	}
	family, own := s.Families[id.Name], id.In("")
	for _, overload := range family.overloads {
		if overload.owns(own) {
			return overload, own
		}
	}
	return family, own
}

// Value returns a cell's value.
func (s *Sheet) Value(id ID) Value {
	family, own := s.family(id)
	if family.remembered == nil {
		return s.compute(family, own, id)
	}
	known, ok := family.remembered.Load(id)
	if !ok {
		known, _ = family.remembered.LoadOrStore(id, s.compute(family, own, id))
	}
	value, _ := known.(Value)
	return value
}

func (s *Sheet) compute(family Untyped, own, id ID) Value {
	var value Value
	if family.Value != nil {
		value = family.Value(own)
	}
	if value == nil {
		return Eval(s.Derive(id), s.Value)
	}
	if grid, ok := value.(Grid); ok && id.Scope != "" {
		return Grid{grid.Rows, grid.Cols, func(r, c int) ID { return grid.Cell(r, c).In(id.Scope) }}
	}
	return value
}

// Number returns a cell's value if it is a number, and otherwise 0.
func (s *Sheet) Number(id ID) crf.Wide {
	number, _ := s.Value(id).(Number)
	return number.Wide
}

// Derive returns a cell's derivation.
func (s *Sheet) Derive(id ID) Expr {
	family, own := s.family(id)
	if family.Derive == nil {
		return Expr{}
	}
	return scoped(family.Derive(own), id.Scope)
}

func scoped(e Expr, scope string) Expr {
	if scope == "" {
		return e
	}
	return e.Rewrite(func(ref Expr) Expr {
		switch ref.Ref.Scope {
		case "":
			ref.Ref.Scope = scope
		case Outer:
			ref.Ref.Scope = ""
		}
		return ref
	})
}

// Shown returns a cell's name as the screen prints it. Resolve understands it.
func (s *Sheet) Shown(id ID) string {
	family, own := s.family(id)
	switch {
	case family.Shown != nil && id.Scope != "":
		return family.Shown(own) + "@" + id.Scope
	case family.Shown != nil:
		return family.Shown(own)
	case family.Stem != "":
		return id.Spelled(family.Stem)
	}
	return id.Spelled(id.Name)
}

// About says in a phrase what a cell is.
func (s *Sheet) About(id ID) say.Text {
	family, own := s.family(id)
	if id.Scope != "" {
		s, _ = s.scope(id.Scope)
	}
	if s.Condition.IsZero() {
		return family.About(own)
	}
	return say.T("{1} ({2})", "{1}（{2}）", family.About(own), s.Condition)
}

// Input returns how to change a cell, or nil if it is not an input.
func (s *Sheet) Input(id ID) *Input {
	if family, own := s.family(id); family.Input != nil && id.Scope == "" {
		return family.Input(own)
	}
	return nil
}

// Frozen returns what keeps a cell from being an input for now, or nil.
func (s *Sheet) Frozen(id ID) *Frozen {
	if id.Scope != "" {
		return nil
	}
	family, _ := s.family(id)
	return family.Frozen
}

// Misses returns the terms that come close to being in a cell's derivation.
func (s *Sheet) Misses(id ID) []Miss {
	family, own := s.family(id)
	if family.Misses == nil {
		return nil
	}
	misses := family.Misses(own)
	for k := range misses {
		misses[k].Term = scoped(misses[k].Term, id.Scope)
	}
	return misses
}

// GridExpr returns the derivation of a whole vector or matrix: the list of its cells.
func GridExpr(g Grid) Expr {
	return Over(OpList, g.Rows*g.Cols, func(k int) Expr { return Ref(g.Cell(k/g.Cols, k%g.Cols), NoRole) })
}

// Plainly is the Resolve of a family's only cell, such as Z. It accepts Z(x).
func Plainly(name string) func(Typed) (ID, error) {
	return func(t Typed) (ID, error) {
		if t.Pos != NoPos || len(t.Args) > 1 || (len(t.Args) == 1 && !IsObservation(t.Args[0])) {
			return ID{}, say.Fail("write just {1}, with no position or label", "只需写 {1}，不带位置或标记", say.S(name))
		}
		return Named(name), nil
	}
}

// IsObservation reports whether an argument is the x of Z(x) or α₂(X).
func IsObservation(arg Arg) bool { return arg.Key == "" && Plain(arg.Value) == "x" }
