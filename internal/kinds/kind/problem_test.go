package kind

import (
	"strings"
	"testing"

	"crfx/internal/lesson"
	"crfx/internal/modelfile"
)

func TestAKindThatSaysNothingIsStatedFromItsFile(t *testing.T) {
	file, err := modelfile.Parse("urn.yaml", `kind: urn
note: the answer is 3
labels: [red, blue]
y: red red
data: [{x: a, count: 2}]
odds: [[1, 2], [3, 4]]
prices: {red: 5}
`)
	if err != nil {
		t.Fatal(err)
	}
	p := Problem{File: file}
	got := p.Introduction().EN
	for _, figure := range p.Figures(func(key string) bool { return key != "data" }) {
		table := figure.(lesson.Table)
		got += "\n# " + table.Title.EN
		for _, heading := range table.Head {
			got += " | " + heading.EN
		}
		for row := range table.Rows {
			var entries []string
			for _, entry := range table.At(row) {
				entries = append(entries, entry.Text.EN)
			}
			got += "\n" + strings.Join(entries, " | ")
		}
	}
	want := "The model is given below.\n# \nlabels | red, blue\nodds | (1, 2), (3, 4)\n" +
		"# training data | observation sequence | count\na | 2\n# prices\nred | 5"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
