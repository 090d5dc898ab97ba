package worksheet

import (
	"strings"
	"testing"

	"crfx/internal/say"
)

func TestFamiliesByTheirKeys(t *testing.T) {
	s := NewSheet()
	var square Family[int]
	total := DefineCell(s, "sq", Cell{About: say.S("total"), Derive: func() Expr {
		return Over(OpSum, 3, func(k int) Expr { return square.Ref(k+1, NoRole) })
	}})
	square = Overload(s, total.Name, Positions{1, 3}, Def[int]{Value: func(i int) Value { return Float(float64(i * i)) }, About: Always[int](say.S("one"))})
	DefineCell(s, "l2", Cell{Value: func() Value { return Float(0.5) }})
	for name, want := range map[string]string{"sq": "14", "SQ_2": "4", "L₂": "0.5", "sq4": "from 1 to 3", "sq2(a)": "nothing more in brackets"} {
		id, err := s.Resolve(name)
		if (err != nil && !strings.Contains(err.Error(), want)) || (err == nil && s.Bare(s.Value(id), 5) != want) {
			t.Errorf("%s is %s (%v), want %s", name, id, err, want)
		}
	}
	if _, isOwn := square.Key(total); isOwn || s.About(square.At(2)).EN != "one" {
		t.Error("the two forms are confused")
	}
}

func TestAMisspeltFamilyPanics(t *testing.T) {
	for name, define := range map[string]func(*Sheet){
		"twice":     func(s *Sheet) { DefineCell(s, "Z", Cell{}) },
		"undefined": func(s *Sheet) { Overload(s, "z", Positions{}, Def[int]{}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := NewSheet()
			DefineCell(s, "Z", Cell{})
			defer func() {
				if recover() == nil {
					t.Error("it does not panic")
				}
			}()
			define(s)
		})
	}
}
