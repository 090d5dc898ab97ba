package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files in testdata/stored were written by released versions, from a few model-labelled
// sentences. They are never regenerated: a new format version adds files beside them.
func TestTrainedModelsOfEveryVersionStillTagTheSame(t *testing.T) {
	models, _ := filepath.Glob("testdata/stored/*.crfx")
	if len(models) == 0 {
		t.Fatal("the stored models are missing")
	}
	for _, model := range models {
		want, err := os.ReadFile(strings.TrimSuffix(model, ".crfx") + ".want")
		if err != nil {
			t.Fatal(err)
		}
		inputs, _ := filepath.Glob(strings.TrimSuffix(model, ".crfx") + ".input*")
		if inputs == nil {
			inputs = []string{"testdata/stored/input.txt"}
		}
		var got strings.Builder
		for _, input := range inputs {
			Main([]string{"tag", model, input, "--marginals"}, nil, &got, &got)
		}
		if got.String() != string(want) {
			t.Errorf("%s tags:\n%s\nbut used to tag:\n%s", model, got.String(), want)
		}
	}
}
