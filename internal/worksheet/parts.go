package worksheet

import (
	"slices"
	"strings"

	"crfx/internal/say"
)

// Part is a set of the parts of a typed name. A sheet refuses a name with a part that its cell's ID does not
// show and that the resolver has not called Understood, so a family that overlooks one cannot drop it.
type Part uint16

// The parts of F2(lead;key=argument|condition).
const (
	Position Part = 1 << iota
	Arguments
	Keys
	Lead
	Split
	Conditions
	straySign
	segmentEnd
	transposition
	scope

	// Brackets is all that stands between the brackets, for a resolver that reads it as it was written.
	Brackets = Arguments | Keys | Lead | Split | Conditions | straySign
	// WholeText is the whole name, for an alias that knows it as it was written.
	WholeText = ^Part(0)
)

// Understood tells the sheet that the resolver answers for these parts: it honours them, or returns an error.
func (t Typed) Understood(parts Part) {
	if t.understood != nil {
		*t.understood |= parts
	}
}

// parts returns the parts that a name has.
func (t Typed) parts() (parts Part) {
	note := func(part Part, present bool) {
		if present {
			parts |= part
		}
	}
	note(Position, t.Pos != NoPos)
	note(Arguments, len(t.Args) > 0)
	note(Keys, t.firstKey() != "")
	note(Lead, t.Lead != "")
	note(Split, t.Split != 0)
	note(Conditions, len(t.Given) > 0)
	note(straySign, t.stray != "")
	note(segmentEnd, t.End != 0)
	note(transposition, t.transposed)
	note(scope, t.Scope != "")
	return parts
}

// HasOnly reports whether a name has no parts but these, for a reader that takes it apart without a sheet.
func (t Typed) HasOnly(parts Part) bool { return t.parts()&^parts == 0 }

func (t Typed) firstKey() string {
	if at := slices.IndexFunc(t.Args, func(arg Arg) bool { return arg.Key != "" }); at >= 0 {
		return t.Args[at].Key
	}
	return ""
}

// resolveWhole calls a resolver, and refuses its answer if that leaves a part of the name out.
func (s *Sheet) resolveWhole(t Typed, resolve func(Typed) (ID, error)) (ID, error) {
	t.understood = new(Part)
	id, err := resolve(t)
	if needs := s.families[id.Name].needs; err == nil && needs != nil {
		err = needs() // a synonym or an alias may have led to the family
	}
	if err != nil {
		return ID{}, err
	}
	left, cell := t.parts()&^*t.understood, say.S(id.String())
	switch {
	case left&straySign != 0:
		err = say.Fail("the sign {1} is out of place", "符号 {1} 的位置不对", say.Quote(t.stray))
	case left&scope != 0:
		err = say.Fail("{1} takes no @{2} here", "这里的 {1} 不能带 @{2}", cell, say.S(t.Scope))
	case left&Position != 0 && id.Pos == NoPos:
		err = say.Fail("{1} takes no position", "{1} 不带位置", cell)
	case left&segmentEnd != 0 && id.End != t.End:
		err = say.Fail("{1} takes no range of positions", "{1} 不带位置范围", cell)
	case left&(Lead|Split) != 0:
		err = say.Fail("it takes no semicolon here; separate with commas", "这里不能用分号，请用逗号分隔")
	case left&Keys != 0:
		err = say.Fail("it does not understand {1}; leave that out, as in {2}",
			"无法理解 {1}；请去掉它，如 {2}", say.Quote(t.firstKey()+"="), cell)
	case left&Arguments != 0 && !s.argumentsFit(t, id):
		err = say.Fail("{1} takes nothing more in brackets", "{1} 的括号里不能再写别的内容", cell)
	case left&Conditions != 0 && (s.Implies == nil || !s.Implies(t.Given)):
		err = say.Fail("{1} cannot be conditioned on {2}", "{1} 不能以 {2} 为条件", cell, say.Quote(SpellArgs(t.Given)))
	case left&transposition != 0 && !s.isVector(id):
		err = say.Fail("only a vector may be marked as transposed; write {1}", "只有向量可以带转置记号；请写 {1}", cell)
	}
	if err != nil {
		return ID{}, err
	}
	return id, nil
}

// argumentsFit reports whether an ID has an argument for each one typed, except perhaps the x of Z(x).
func (s *Sheet) argumentsFit(t Typed, id ID) bool {
	typed, kept := len(t.Args), 0
	if id.Pos == t.Pos { // otherwise its arguments may come from the digits, as in λ2
		kept = len(id.List())
	}
	return typed == kept || (typed == kept+1 && !s.HasOwnX && IsObservation(t.Args[kept]))
}

// isVector reports whether a cell is the same when transposed: a vector, a path, or the book's αᵢᵀ(yᵢ|x).
func (s *Sheet) isVector(id ID) bool {
	switch value := s.Value(id).(type) {
	case Grid:
		return value.Rows == 1 || value.Cols == 1
	case Path:
		return true
	}
	return id.Pos != NoPos && len(id.List()) == 1
}

// SpellArgs writes arguments as they were typed, for a message.
func SpellArgs(args []Arg) string {
	spelled := make([]string, len(args))
	for k, arg := range args {
		spelled[k] = arg.Value
		if arg.Key != "" {
			spelled[k] = arg.Key + "=" + arg.Value
		}
	}
	return strings.Join(spelled, ",")
}
