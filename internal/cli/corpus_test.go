package cli_test

import (
	"os"
	"strings"
	"testing"

	"crfx/internal/cli"
)

const namesCorpus = "Ann B-PER\nLee I-PER\nleft O\nRome B-LOC\n\nBob B-PER\nsaw O\nParis B-LOC\n\nthey O\nleft O\n"

// inCorpusFolder moves to a folder with a corpus and its model, and returns a way to run commands there.
func inCorpusFolder(t *testing.T) func(line, stdin string) (stdout, stderr string, status int) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"names.txt": strings.Repeat(namesCorpus+"\n", 3), "ragged.txt": "a N O\nb O\nc N O\n",
		"wide.template": "B\n\nU:%x[0,1]\n", "gbk.txt": "\xb1\xb1 B\n\xbe\xa9 E\n",
		"cut.crfx": "\x89crfx model\n\x01", "pos.txt": "dogs NN\nrun NN\n. .\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(line, stdin string) (string, string, int) {
		var stdout, stderr strings.Builder
		status := cli.Main(append([]string{"--lang=en"}, strings.Fields(line)...), strings.NewReader(stdin), &stdout, &stderr)
		return stdout.String(), stderr.String(), status
	}
	if _, stderr, status := run("train names.txt -o names.crfx", ""); status != 0 {
		t.Fatal(stderr)
	}
	return run
}

func TestEveryWayOfTrainingFitsItsCorpus(t *testing.T) {
	run := inCorpusFolder(t)
	for _, flags := range []string{
		"", "--kind hmm", "--method count", "--kind memm", "--l1 0.1", "--batch 2", "--method averaged-perceptron", "--method newton", "--method iis --iterations 20",
		"--init perceptron", "--init names.crfx --iterations 1", "--hash-bits 8", "--all-pairs", "--dev names.txt", "--l2 0", "--threads 1",
	} {
		if _, stderr, status := run("train names.txt -o other.crfx "+flags, ""); status != 0 {
			t.Errorf("%s: %s", flags, stderr)
		}
		tagged, _, _ := run("tag other.crfx", namesCorpus)
		if score, stderr, _ := run("eval --format json", tagged); !strings.HasPrefix(score, `{"accuracy":1,"precision":1,"recall":1,"f1":1,`) {
			t.Errorf("%s: %s%s", flags, score, stderr)
		}
	}
}

func TestTagAndEvalPrint(t *testing.T) {
	run := inCorpusFolder(t)
	run("train gbk.txt --encoding gbk -o gbk.crfx", "")
	for _, c := range []struct{ line, stdin, want string }{
		{"tag names.crfx", "-DOCSTART- O\r\n\r\nBob  B-NEW\r\nleft O", "-DOCSTART- O\tO\n\nBob\tB-NEW\tB-PER\nleft\tO\tO\n\n"},
		{"tag gbk.crfx --best 5 --marginals", "北京", "# 0 1.000000\n北\tB/1.000000\tB/1.000000\tE/0.000000\n京\tE/1.000000\tB/0.000000\tE/1.000000\n\n"},
		{"eval", "a S-X B-X\nb S-X E-X\n-X- O O\nc S-Y S-Y\n", `Confusion matrix: a row is the true label, a column the predicted one.

     B-X  E-X  S-X  S-Y
B-X    .    .    .    .
E-X    .    .    .    .
S-X    1    1    .    .
S-Y    .    .    .    1

type  precision   recall       F1  true  predicted  correct
X         0.00%    0.00%    0.00%     2          1        0
Y       100.00%  100.00%  100.00%     1          1        1

Tokens: 1 right of 3, in 2 sentences.
Spans: 1 correct of 2 predicted and 3 true.
accuracy 33.33%  precision 50.00%  recall 33.33%  F1 40.00%
`},
	} {
		if stdout, stderr, _ := run(c.line, c.stdin); stdout != c.want {
			t.Errorf("%s:\n%s%s", c.line, stdout, stderr)
		}
	}
}

func TestCorpusMistakesAreExplainedBeforeAnyWork(t *testing.T) {
	run := inCorpusFolder(t)
	for line, want := range map[string]string{
		"train names.txt":                                 "say where the result goes",
		"train names.txt -o nowhere/m":                    "nowhere/m: no such file",
		"train names.txt -o .":                            ".: this is a folder",
		"train names.txt -o ./names.txt":                  "./names.txt: this file is also an input",
		"train names.txt -o gbk.txt":                      "gbk.txt: this file would be lost",
		"train learn -o names.crfx":                       "names.crfx: this file would be lost",
		"train ragged.txt -o m":                           "ragged.txt:2: this row has 2 columns",
		"train gbk.txt -o m":                              "gbk.txt:1: this line cannot be decoded",
		"train gbk.txt -o m --encoding gkb":               `the encoding "gkb" is unknown`,
		"train names.txt -o m --template wide.template":   "wide.template:3: this template reads column 1",
		"train names.txt -o m --l2 nan":                   "--l2 should be a finite number",
		"train names.txt -o m --step 0.1":                 "the method lbfgs has no use for --step",
		"train names.txt -o m --kind memm --method count": "--kind memm and --method count do not go together",
		"train names.txt -o m --min-count 99":             "names.txt: no feature is left",
		"train names.txt -o m --xpos":                     "names.txt: --xpos is for CoNLL-U",
		"train names.txt -o m --label-key tags":           "names.txt: --label-key is for JSON Lines",
		"train names.txt -o m --dev pos.txt":              `pos.txt: most labels here, such as "NN", are unknown to the model`,
		"train pos.txt -o names.crfx":                     "names.crfx: this file would be lost",
		"eval pos.txt":                                    "pos.txt: the last two columns do not hold the same kind of labels",
		"tag tagger":                                      "tagger is a model file",
		"train names.crfx -o m":                           "names.crfx is a trained model",
		"tag cut.crfx":                                    "cut.crfx: the model is cut short",
		"tag names.txt":                                   "names.txt: this is no trained model",
		"eval names.txt":                                  "names.txt: the last two columns do not hold the same kind of labels",
	} {
		if stdout, stderr, status := run(line, ""); status != 2 || stdout != "" || !strings.HasPrefix(stderr, want) {
			t.Errorf("%s: status %d, %s%s", line, status, stdout, stderr)
		}
	}
}
