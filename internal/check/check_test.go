package check

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"crfx/internal/check/paper"
	"crfx/internal/document"
)

func open(t testing.TB, model string) *document.Document {
	t.Helper()
	doc, err := document.Open(model, nil)
	if strings.Contains(model, "\n") {
		doc, err = document.FromText("model.yaml", model)
	}
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

var (
	against  = regexp.MustCompile(`against (\S+)`)
	expected = regexp.MustCompile(`→ (\w+)((?: [a-z-]+)*)`)
)

// Each line of a sheet in testdata ends with its verdict and, if it is wrong, its likeliest cause.
func TestSheets(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			bytes, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			text := string(bytes)
			rows, marked := strings.Split(text, "\n"), map[int]bool{}
			for _, mark := range NewMarker(open(t, against.FindStringSubmatch(text)[1]), Options{}).Mark(paper.Parse(text)) {
				marked[mark.Line] = true
				got := string(mark.Verdict)
				if len(mark.Causes) > 0 {
					got += " " + string(mark.Causes[0])
				}
				t.Log(mark.Shown, mark.Typed, mark.Causes, mark.Message.EN)
				if want := expected.FindStringSubmatch(rows[mark.Line-1]); want == nil || got != want[1]+want[2] {
					t.Errorf("%s\n%s is %s %v: %s", rows[mark.Line-1], mark.Shown, mark.Verdict, mark.Causes, mark.Message.EN)
				}
			}
			for k, row := range rows {
				if expected.MatchString(row) && !marked[k+1] {
					t.Errorf("not marked: %s", row)
				}
			}
		})
	}
}
