package worksheet

import (
	"crfx/internal/say"
)

// alone is the index of a family's only cell. It accepts Z(x).
type alone struct{}

func (alone) Parse(t Typed) (struct{}, error) {
	if t.Pos == NoPos && (len(t.Args) == 0 || (len(t.Args) == 1 && IsObservation(t.Args[0]))) {
		return struct{}{}, nil
	}
	return struct{}{}, OtherForm(say.Fail("write just {1}, with no position or label", "只需写 {1}，不带位置或标记", say.S(t.Name)))
}

func (alone) Spell(struct{}) ID { return ID{Pos: NoPos} }

func (alone) Key(id ID) (struct{}, bool) { return struct{}{}, id.Pos == NoPos && id.Args == "" }

// Positions is the index of a family with one cell at each position from First to Last: margin2.
type Positions struct{ First, Last int }

// Parse implements [Index].
func (p Positions) Parse(t Typed) (int, error) { return t.Pos, t.CheckPosition(p.First, p.Last) }

// Spell implements [Index].
func (Positions) Spell(i int) ID { return ID{Pos: i} }

// Key implements [Index].
func (Positions) Key(id ID) (int, bool) { return id.Pos, id.Pos != NoPos && id.Args == "" }

// Sequence is the index of N labels that have a cell each, path2, and under the key [NoPos] one together, path.
type Sequence struct{ N int }

// Parse implements [Index].
func (s Sequence) Parse(t Typed) (int, error) {
	if t.Pos == NoPos || len(t.Args) > 0 {
		_, err := alone{}.Parse(t)
		return NoPos, err
	}
	return t.Pos, t.CheckPosition(1, s.N)
}

// Spell implements [Index].
func (Sequence) Spell(i int) ID { return ID{Pos: i} }

// Key implements [Index].
func (Sequence) Key(id ID) (int, bool) { return id.Pos, id.Args == "" }

// CheckPosition returns an error unless the name has a position in first…last.
func (t Typed) CheckPosition(first, last int) error {
	switch {
	case t.Pos == NoPos:
		return say.Fail("a position from {1} to {2} must follow the name, as in {3}{2}", "名字后面要跟位置（{1} 到 {2}），如 {3}{2}",
			say.N(first), say.N(last), say.S(t.Name))
	case t.Pos < first || t.Pos > last || t.End != 0:
		return say.Fail("its position must be from {1} to {2}", "位置必须在 {1} 到 {2} 之间", say.N(first), say.N(last))
	}
	return nil
}

// WrittenLike is the error that shows the form of the typed name's family, by what its index has spelled.
func (t Typed) WrittenLike(example ID) error {
	return say.Fail("it is written like {1}", "它的写法形如 {1}", say.S(t.Name+example.In("").String()))
}
