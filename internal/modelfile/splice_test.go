package modelfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

func TestAnEditKeepsTheRestOfTheText(t *testing.T) {
	for _, c := range []struct{ before, keys, after string }{
		{"a: [{名: 1, w: e^2 }] # 备注\r\n", "a 0 W", "a: [{名: 1, w: 9 }] # 备注\r\n"},
		{"x:\n- a\n- 'b''c' # last\ny: 1\n", "x", "x: 9 # last\ny: 1\n"},
		{"x: >\n  one two\n  three\ny: 1\n", "x", "x: 9\ny: 1\n"},
		{"x: [a, # ]\n  \"b\\\"]\"]\ny: 1", "x", "x: 9\ny: 1"},
		{"a: &w 1\nb: *w\n", "a", "a: 9\nb: 1\n"},
		{"a: &r [1, 'x']\nb: *r # same\n", "b 0", "a: &r [1, 'x']\nb: [9, \"x\"] # same\n"},
		{"a: &r\n  - 1\n  - 2\nb: *r\n", "a 0", "a: &r\n  - 9\n  - 2\nb: [1, 2]\n"},
		{"? a\n: 1\n", "a", "? a\n: 9\n"},
		{"? a\n: 1\n", "b", "? a\n: 1\nb: 9\n"},
		{"a: # why\n  1\n", "a", "a: # why\n  9\n"},
		{"a: # why\n- 1\n- 2\nb: 1", "a", "a: # why\n  9\nb: 1"},
		{"a:\nb: 1", "a", "a: 9\nb: 1"},
		{"w: {\n  a: 1}", "w b", "w: {\n  a: 1,\n  b: 9}"},
		{"a: &w 1\nb: *w\n", "b", "a: &w 1\nb: 9\n"},
		{"a:\n  - 1 # one\r\n", "set k", "a:\n  - 1 # one\r\nset: {k: 9}\r\n"},
		{"set:\n  A: 1\nb: 2", "set a", "set:\n  A: 1\n  a: 9\nb: 2"},
		{`{"a": [1, 2], "b": {}}`, "b c", `{"a": [1, 2], "b": {"c": 9}}`},
		{`{"a": [1, 2]}`, "y", `{"a": [1, 2], "y": 9}`},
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
		"y: &p [1, 2]\ndata: [{y: *p}]\n":           "data: [{y: [1, 2]}]\n",
		"a: 1\n? y\n: 2\nb: 3\n":                    "a: 1\nb: 3\n",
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

// styles has every way to write a key, a value and an alias that YAML's writers use.
const styles = `%YAML 1.1
---
plain: 1   # remark
? explicit
: 2
&k anchored: !!float 3
"quoted key" : '4'
late:
  # before
  &five 5
row: &row [6, *five, {*k : 7, 名: "8"}]
block: &block
- - 9
  - *row
-   ? inner
    : - 10
      - *five
    last: >
      folded
      text
- &map
  a: *row
  b: &b # remark
    11
again: *block
more: [*map, *map, *b,
  12, ]  # end
...
`

// values returns what the library reads from a text, with every alias written out.
func values(t *testing.T, text string) (all map[string]string, paths [][]string) {
	var document yaml.Node
	if err := yaml.Load([]byte(text), &document); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	all = map[string]string{}
	var walk func(node *yaml.Node, path []string)
	walk = func(node *yaml.Node, path []string) {
		switch node = resolved(node); node.Kind {
		case yaml.ScalarNode:
			all[strings.Join(path, "/")+"/"] = node.Value
		case yaml.SequenceNode:
			for k, item := range node.Content {
				walk(item, append(slices.Clip(path), strconv.Itoa(k)))
			}
		default:
			for k := 0; k < len(node.Content); k += 2 {
				walk(node.Content[k+1], append(slices.Clip(path), resolved(node.Content[k]).Value))
			}
			paths = append(paths, append(slices.Clip(path), "new"))
		}
		if len(path) > 0 {
			paths = append(paths, path)
		}
	}
	walk(document.Content[0], nil)
	return all, paths
}

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	for _, text := range []string{styles, strings.ReplaceAll(styles, "\n", "\r\n")} {
		file, err := Parse("m", text)
		if err != nil {
			t.Fatal(err)
		}
		before, paths := values(t, text)
		for _, path := range paths {
			edited, err := file.With(path, "99")
			if err != nil {
				t.Errorf("%v: %v", path, err)
				continue
			}
			want, prefix := maps.Clone(before), strings.Join(path, "/")+"/"
			maps.DeleteFunc(want, func(at, _ string) bool { return strings.HasPrefix(at, prefix) })
			want[prefix] = "99"
			if got, _ := values(t, edited.Text); !maps.Equal(got, want) {
				t.Errorf("%v gives\n%s", path, edited.Text)
			}
		}
	}
}

func TestJSONStaysJSON(t *testing.T) {
	file, _ := Parse("m", `{"x": "a", "set": {}}`)
	file, err := file.WithAll([]Change{{[]string{"x"}, "[b c, 1]"}, {[]string{"set", "p"}, "1/3"}, {[]string{"set", "q"}, "0.5"}})
	if want := `{"x": ["b c", 1], "set": {"p": "1/3", "q": 0.5}}`; err != nil || file.Text != want {
		t.Errorf("got %+v (%v), want %s", file, err, want)
	}
}

func BenchmarkChangingEveryValue(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000} {
		for name, separator := range map[string]string{"lines": ",\n ", "one line": ", "} {
			entries, changes := make([]string, size), make([]Change, size)
			for k := range size {
				entries[k], changes[k] = "权"+strconv.Itoa(k)+": 0", Change{[]string{"weights", "权" + strconv.Itoa(k)}, "1"}
			}
			file, _ := Parse("m", "weights: {"+strings.Join(entries, separator)+"}")
			b.Run(name+"/"+strconv.Itoa(size), func(b *testing.B) {
				for b.Loop() {
					if _, err := file.WithAll(changes); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
