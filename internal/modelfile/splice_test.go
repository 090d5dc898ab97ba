package modelfile

import (
	"strings"
	"testing"
)

func TestAnEditKeepsTheRestOfTheText(t *testing.T) {
	for _, c := range []struct{ before, keys, after string }{
		{"a: [{名: 1, w: e^2 }] # 备注\r\n", "a 0 W", "a: [{名: 1, w: 9 }] # 备注\r\n"},
		{"x:\n- a\n- 'b''c' # last\ny: 1\n", "x", "x: 9 # last\ny: 1\n"},
		{"x: >\n  one two\n  three\ny: 1\n", "x", "x: 9\ny: 1\n"},
		{"x: [a, # ]\n  \"b\\\"]\"]\ny: 1", "x", "x: 9\ny: 1"},
		{"a: &w 1\nb: *w\n", "a", "a: &w 9\nb: *w\n"},
		{"a: &w 1\nb: *w\n", "b", "a: &w 1\nb: 9\n"},
		{"a:\n  - 1 # one\r\n", "set k", "a:\n  - 1 # one\r\nset: {k: 9}\r\n"},
		{"set:\n  A: 1\nb: 2", "set a", "set:\n  A: 1\n  a: 9\nb: 2"},
		{`{"a": [1, 2], "b": {}}`, "b c", `{"a": [1, 2], "b": {c: 9}}`},
		{`{"a": [1, 2]}`, "y", `{"a": [1, 2], y: 9}`},
	} {
		file, err := Parse("m", c.before)
		if err == nil {
			file, err = file.With(strings.Fields(c.keys), "9")
		}
		if err != nil || file.Text != c.after {
			t.Errorf("%s in %q gives %+v (%v), want %q", c.keys, c.before, file, err, c.after)
		}
	}
}

func TestWithout(t *testing.T) {
	for before, after := range map[string]string{
		"a: 1\r\ny: [1,\r\n  2] # path\r\nb: 2\r\n": "a: 1\r\nb: 2\r\n",
		`{"a": 1, "y": 2, "b": 3}`:                  `{"a": 1, "b": 3}`,
		`{"a": 1, "Y": 2}`:                          `{"a": 1}`,
	} {
		file, err := Parse("m", before)
		if err == nil {
			file, err = file.Without("y")
		}
		if err != nil || file.Text != after {
			t.Errorf("%q gives %+v (%v), want %q", before, file, err, after)
		}
	}
}
