package cli_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestSettings(t *testing.T) {
	run := inCorpusFolder(t)
	write(t, map[string]string{
		// As PyYAML writes a list that holds one matrix twice.
		"alias.yaml":    "labels: [1, 2]\nmatrices:\n- [[0.5, 0.5], [0, 0]]\n- &id001 [[0.3, 0.7], [2, 1]]\n- *id001\n- [[1, 0], [1, 0]]\n",
		"dead.yaml":     "labels: [a, b]\nlength: 2\nfeatures: [{name: s, label: [a, b], at: 1, weight: -inf}, {name: u, label: [a, b], at: 2, weight: -inf}]\n",
		"zeros.yaml":    "labels: [a]\nmatrices: [[[p]], [[0]]]\n",
		"memm.yaml":     "kind: memm\nlabels: [a]\nlength: 1\nfeatures: [{name: s, label: a, weight: -inf}]\n",
		"hmm.yaml":      "kind: hmm\nlabels: [a]\nsymbols: [u, v]\npi: [1]\nA: [[1]]\nB: [[1, 0]]\nx: v\n",
		"segments.yaml": "kind: semicrf\nlabels: [a]\nlength: 2\nlongest: 2\nfeatures: [{name: s, label: a, weight: -inf}]\n",
		"graph.yaml":    "kind: graph\nvariables: {A: [u, v]}\nfactors: [{over: [A], table: [2, 0]}]\ngiven: {A: v}\n",
		"signs.yaml":    "labels: ['(', '=']\nemissions: [[0, 0]]\ntransitions: [[0, 0], [0, 0]]\n",
		"spelled.yaml":  "labels: [a, b]\nemissions: [[0, 0]]\ntransitions: [[0, 0], [0, 0]]\nset: {'trans(a, b)': 1}\n",
		"mixed.yaml":    "labels: [a]\nx: [a, 的]\nfeatures: [{name: s, label: a, weight: 1}]\n",
		"words.yaml":    "labels: [a]\nx: 我 爱\nfeatures: [{name: s, label: a, word: 我们, weight: 1}]\n",
	})
	for line, want := range map[string]string{
		"alias.yaml M2 Z --set M3(1,1)=9":                "0.3 0.7; 2 1\n13.705",
		"alias.yaml M3 --set M2(1,1)=9":                  "0.3 0.7; 2 1",
		"dead.yaml Z --set s=0 --set u=0":                "4",
		"zeros.yaml Z --set M2(a,a)=2":                   "2*p",
		"memm.yaml P(a) --set s=0":                       "1",
		"hmm.yaml Z --set B(a,v)=0.5 --set B(a,u)=0.5":   "0.5",
		"segments.yaml Z --set s=0":                      "2",
		"graph.yaml Z --set given=A=u":                   "2",
		"11.3 P1 --set s1=-inf --set s2=-inf --set s1=1": "1 0",
		`signs.yaml emit1 --set emit1("(")=3`:            "3 0",
		`signs.yaml emit1 --set emit1("=")=3`:            "0 3",
		"spelled.yaml trans --set trans(a,b)=2":          "0 2; 0 0",
		"words.yaml x -x [中华人民共和国]":                      "中华人民共和国",
		"mixed.yaml x -x dog":                            "dog",
		"mixed.yaml x -x 我们":                             "我 们",
		"words.yaml x -x 我们":                             "我们",
		"fenci y --set y=B,E --set x=的确":                 "B E",
		"fenci y --set y=S,S --set x=的确":                 "S S",
		"learn step --set step=0.2 --set method=sgd":     "0.2",
		"learn w(t1)@0 after --set after=1 --set t1=3":   "3\n1",
		"10.2 pi(1)@0 --set after=1 --set pi(1)=0.1":     "0.1",
	} {
		if got, stderr, _ := run("value "+line, ""); got != want+"\n" {
			t.Errorf("%s: %s%s, want %s", line, got, stderr, want)
		}
	}
	for line, want := range map[string]string{
		"dead.yaml Z --set s=0":              "dead.yaml:3: no path is possible",
		"dead.yaml Z --set t=0":              "--set t=0: this model has no cell",
		"11.3 Z --set s1=-inf --set s2=-inf": "--set s2=-inf: 11.3:",
		"11.3 Z --set s1=1e99 --set s2=1":    "--set s1=1e99: ",
		"11.3 Z --set P(y_2=1)=3":            "--set P(y_2=1)=3: P(y₂=1|x) is computed",
	} {
		if _, stderr, status := run("value "+line, ""); status != 2 || !strings.HasPrefix(stderr, want) {
			t.Errorf("%s: status %d, %s", line, status, stderr)
		}
	}
}

func TestAnExerciseCarriesItsTablesAndKeepsItsSeed(t *testing.T) {
	run := inCorpusFolder(t)
	write(t, map[string]string{
		"own/m.yaml": "labels: [a, b]\nemissions: e.csv\ntransitions: [[0, 0], [0, 0]]\n", "own/e.csv": "0.375,-inf\n1,2\n",
		"set/teacher/e.csv": "5,5\n5,5\n", "sheet.txt": "Z = 1\n",
	})
	for _, line := range []string{"exercise own/m.yaml -o set", "check set sheet.txt -o back", "exercise --seed 987654 -o fresh", "check fresh sheet.txt -o returned"} {
		if _, stderr, status := run(line, ""); status == 2 {
			t.Fatalf("%s: %s", line, stderr)
		}
	}
	for _, copied := range []string{"set/teacher/model.yaml", "back/model.yaml"} {
		if got, stderr, _ := run("value "+copied+" emit1 emit2", ""); got != "0.375 -inf\n1 2\n" {
			t.Errorf("%s: %s%s", copied, got, stderr)
		}
	}
	if paper := read("set/student/paper.txt"); !strings.Contains(paper, "0.375") {
		t.Errorf("the paper lacks the emissions:\n%s", paper)
	}
	returned, _ := fs.Glob(os.DirFS("."), "returned/*")
	for _, path := range append(returned, "fresh/student/paper.txt", "fresh/student/blank.txt") {
		if strings.Contains(read(path), "987654") || len(returned) != 2 {
			t.Errorf("%s, one of %v, has the seed", path, returned)
		}
	}
}

func TestZeroForATinyGradientGetsNoCause(t *testing.T) {
	run := inCorpusFolder(t)
	write(t, map[string]string{"sure.yaml": "labels: [B, O]\ny: B O B\nemissions: [[40, -5], [-5, 40], [40, -5]]\ntransitions: [[0.1, 0.2], [0.3, 0.4]]\n"})
	if got, stderr, _ := run("check sure.yaml -", "grad1(B) = 0\n"); !strings.Contains(got, "e-20") || strings.Contains(got, "You ") {
		t.Error(got, stderr)
	}
}

func TestEachSentenceOnTheCommandLineIsTagged(t *testing.T) {
	if got, stderr, _ := inCorpusFolder(t)("tag names.crfx --spans -x Rome -x left", ""); strings.Count(got, "\n") != 2 {
		t.Error(got, stderr)
	}
}

func TestNothingInANameOrASettingIsRoundedAway(t *testing.T) {
	run := inCorpusFolder(t)
	write(t, map[string]string{"x.yaml": "kind: graph\nvariables: {X: [u, v]}\nfactors: [{over: [X], table: [2, 1]}]\n"})
	if got, _, status := run("value x.yaml logZ(X)", ""); status != 2 {
		t.Errorf("the variable X is taken for the observations: %s", got)
	}
	run("exercise x.yaml --set damping=1/3 --ask Z -o set", "")
	if saved := read("set/teacher/model.yaml"); !strings.Contains(saved, "damping: 1/3") {
		t.Error(saved)
	}
}
