package cli_test

import (
	"os"
	"strings"
	"testing"
)

func TestTrainingAModelFile(t *testing.T) {
	run := inCorpusFolder(t)
	// A feature may have a setting's name.
	const model = "labels: [a, b]\nlength: 1\nfeatures: [{name: l2, label: a, weight: 0}]\ndata: [{y: a, count: 3}, {y: b}]\n"
	if err := os.WriteFile("model", []byte(model), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"train model":          "0.75",
		"train - --method iis": "0.75",
		"train model --l1 2":   "0.5",
		"train model --l2 1e6": "0.5",
		"train model --method gd --step 1 --iterations 1":   "0.7311",
		"train model --method sgd --batch 2 --step 0.5":     "0.75",
		"train model --method gd --step 100 --iterations 1": "1",
	} {
		if _, stderr, status := run(line+" -o out.yaml", model); status != 0 {
			t.Errorf("%s: %s", line, stderr)
		}
		if got, stderr, _ := run("value out.yaml P(a) --digits 4", ""); got != want+"\n" {
			t.Errorf("%s: P(a) = %s%s, want %s", line, got, stderr, want)
		}
		if out, _ := os.ReadFile("out.yaml"); strings.Contains(string(out), "set") {
			t.Errorf("%s leaves its flags in the file:\n%s", line, out)
		}
	}
	for line, want := range map[string]string{
		"train model --method gd --step 100": "The step is too large",
		"train model --method count":         "no method",
		"train model --dev names.txt":        "--dev is for a corpus",
		"train 11.1":                         "nothing to learn from",
		"train icecream --l2 1":              "no use for l2",
	} {
		if _, stderr, status := run(line+" -o none.yaml", ""); status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %s", line, status, stderr)
		}
		if _, err := os.Stat("none.yaml"); err == nil {
			t.Fatalf("%s wrote a file", line)
		}
	}
}
