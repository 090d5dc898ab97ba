package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func put(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

const (
	treebank = "# text = I don't know\n1\tI\t_\tPRON\tPRP\t_\t4\tnsubj\t_\tGloss=the speaker\n2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n" +
		"2\tdo\t_\tAUX\tVBP\t_\t4\taux\t_\t_\n3\tn't\t_\tPART\tRB\t_\t4\tadvmod\t_\t_\n4\tknow\t_\tVERB\tVB\t_\t0\troot\t_\t_\n\n"
	exported = `{"id":"0","tokens":["Ann","Lee","left"],"pos_tags":[5,5,6],"ner_tags":[1,2,0]}` + "\n"
	perfect  = `{"accuracy":1,"precision":1,"recall":1,"f1":1,`
)

func TestAModelReadsLaterFilesAsItsCorpusWasRead(t *testing.T) {
	run := inCorpusFolder(t)
	for _, c := range []struct{ name, text, flags, again, want string }{
		{"a.conllu", treebank, "--xpos", "", "I\tPRP\tPRP\ndo\tVBP\tVBP\nn't\tRB\tRB\n"},
		{"b.conllu", treebank, "", "", "I\tPRON\tPRON\n"},
		{"a.json", exported, "--label-names O,B-PER,I-PER", "", "Ann\tB-PER\tB-PER\nLee\tI-PER\tI-PER\nleft\tO\tO\n"},
		{"b.jsonl", exported, "", "", "Ann\t1\t1\n"},
		{"c.jsonl", exported, "--label-key pos_tags", "", "Ann\t5\t5\n"},
		{"numbers.txt", "Ann 1\nleft 0\n\n", "--label-names O,B-PER", "", "Ann\tB-PER\tB-PER\n"},
		{"first.txt", "NN dogs\nVB run\n\n", "--input label-first", "", "dogs\tNN\tNN\n"},
		{"daily.txt", "20200101-01-001-001/m  [北京/ns  大学/n]nt  。/w\n", "", "", "北京\tns\tns\n大学\tn\tn\n。\tw\tw\n\n"},
		{"comments.txt", "# id 17\tdomain=train\n# _ _ O\nRome _ _ B-LOC\n\n", "", "", "#\t_\t_\tO\tO\nRome\t_\t_\tB-LOC\tB-LOC\n\n"},
		{"latin.txt", "caf\xe9 B-LOC\nshut O\n\n", "--encoding latin-1", "--encoding latin-1", "café\tB-LOC\tB-LOC\n"},
		{"big5.txt", "\xa5\x78 B\n\xa5\x5f E\n\n", "--encoding cp950", "--encoding cp950", "台\tB\tB\n北\tE\tE\n"},
		{"sig.txt", "\ufeffcafé B-LOC\nshut O\n\n", "--encoding utf-8-sig", "--encoding utf-8-sig", "café\tB-LOC\tB-LOC\n"},
	} {
		put(t, c.name, strings.Repeat(c.text, 3))
		model := c.name + ".crfx"
		_, notes, _ := run("train "+c.name+" -o "+model+" "+c.flags, "")
		tagged, stderr, _ := run("tag "+model+" "+c.name+" "+c.again, "")
		if score, _, _ := run("eval --format json", tagged); !strings.HasPrefix(tagged, c.want) || !strings.HasPrefix(score, perfect) {
			t.Errorf("%s:\n%s%s%s%s", c.name, notes, tagged, stderr, score)
		}
	}
	for _, c := range []struct{ line, stdin, want string }{
		{"value a.conllu.crfx --errors a.conllu error1", "", "0 sentences are tagged wrongly"},
		{"value b.conllu.crfx -x don't path", "", "AUX PART\n"},
		{"tag b.conllu.crfx --spans", "I don't know", "I/PRON do/AUX n't/PART know/VERB\n"},
		{"train a.conllu --init a.conllu.crfx -o more.crfx", "", "labels from XPOS"},
		{"tag big5.txt.crfx --spans", "台北", "台北\n"},
		{"tag big5.txt.crfx --spans --encoding cp950 -x 台北", "", "台北\n"},
		{"eval --encoding latin-1 --format json", "a B-\xe9 B-\xe9\n", `"types":{"é"`},
		{"eval --label-names O,B-X,I-X", "a 1 1\nb 2 0\nc 1 1\n", "F1 50.00%"},
		{"eval --label-names O,B-X", "a 1 1\nb 2 0\n", `stdin:1: the label "2" has no name`},
	} {
		if stdout, stderr, _ := run(c.line, c.stdin); !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("%s:\n%s%s", c.line, stdout, stderr)
		}
	}
}

func TestEveryOutputOfTagScoresAlikeOrSaysWhyNot(t *testing.T) {
	run := inCorpusFolder(t)
	put(t, "pos.txt", "dogs NN\nrun VB\n\n# #\ndogs NN\n")
	run("train pos.txt -o pos.crfx", "")
	for model, test := range map[string]string{
		"names.crfx":   "-DOCSTART- O\n\n# O\nAnn B-PER\nLee B-PER\n\nRome B-LOC\n\n-DOCSTART- O\n",
		"./names.crfx": "#New York\tB-LOC\nleft\tO\n\n# 1\tO\nRome\tB-LOC\n",
		"pos.crfx":     "#\t#\nrun\tNN\n\nhot dogs\tNN\n\nrun\tVB\n",
	} {
		score := func(flags string) (string, string) {
			tagged, _, _ := run("tag "+model+" "+flags, test)
			stdout, stderr, _ := run("eval --format json", tagged)
			return stdout, stderr
		}
		want, _ := score("")
		for _, flags := range []string{"--best 1", "--best 3", "--marginals", "--best 2 --marginals"} {
			if got, stderr := score(flags); got != want || !strings.Contains(got, `"tokens":4`) {
				t.Errorf("%s %s: %s%s, want %s", model, flags, got, stderr, want)
			}
		}
		for _, flags := range []string{"--spans", "--spans --best 2"} {
			if got, stderr := score(flags); got != "" || !strings.Contains(stderr, "leave out --spans") {
				t.Errorf("%s %s: %s%s", model, flags, got, stderr)
			}
		}
	}
}

func TestSpansAnswerLineForLineInEveryScheme(t *testing.T) {
	run := inCorpusFolder(t)
	put(t, "six.txt", strings.Repeat("实 B\n验 B2\n室 E\n和 S\n计 B\n算 B2\n机 B3\n中 M\n心 E\n\n", 3))
	put(t, "suffix.txt", strings.Repeat("Ada PER-B\nKing PER-I\nleft O\n\n", 3))
	run("train six.txt -o six.crfx", "")
	run("train suffix.txt -o suffix.crfx", "")
	put(t, "six.yaml", "labels: [B, B2, B3, M, E, S]\nx: a b c d\nfeatures: [{name: f, label: M, weight: 1}, {name: g, label: B3, weight: 0.5}]\n")
	for _, c := range []struct{ line, stdin, want string }{
		{"tag six.crfx --spans", "\n实验室和计算机中心\n \n\n实验室\n\n", "\n实验室 和 计算机中心\n\n\n实验室\n\n"},
		{"tag six.crfx --spans", "\n\n", "\n\n"},
		{"tag suffix.crfx --spans", "Ada King left\r\n\r\nAda King left", "[Ada King]/PER left\n\n[Ada King]/PER left\n"},
		{"value six.yaml path --legal", "", "B B2 B3 E\n"},
	} {
		if stdout, stderr, _ := run(c.line, c.stdin); stdout != c.want {
			t.Errorf("%s: %q%s", c.line, stdout, stderr)
		}
	}
}

func TestTrainReplacesOnlyAModelOfTheSameCorpus(t *testing.T) {
	stored, err := os.ReadFile("testdata/stored/v1-crf.crfx")
	if err != nil {
		t.Fatal(err)
	}
	run := inCorpusFolder(t)
	put(t, "grown/names.txt", namesCorpus+"\nEve B-PER\nran O\n")
	put(t, "other/names.txt", "Eve B-PER\nran O\n")
	put(t, "v1.crfx", string(stored))
	put(t, "empty", "")
	put(t, "crfpp.txt", "version: 100\ncost-factor: 1\nmaxid: 1\nxsize: 1\n\nO\n\nU:%x[0,0]\n\n0 U:a\n\n1\n")
	for _, c := range []struct {
		line     string
		replaces bool
	}{
		{"names.txt -o names.crfx --l2 2", true},
		{"grown/names.txt -o names.crfx", true},
		{"other/names.txt -o names.crfx", false},
		{"other/names.txt -o names.crfx --init ./names.crfx", true},
		{"names.txt -o v1.crfx", false},
		{"names.txt -o crfpp.txt", false},
		{"names.txt -o crfpp.txt --force", true},
		{"names.txt -o empty", true},
	} {
		out := strings.Fields(c.line)[2]
		before, _ := os.ReadFile(out)
		_, stderr, status := run("train "+c.line, "")
		after, _ := os.ReadFile(out)
		if (string(after) != string(before)) != c.replaces || (status == 0) != c.replaces || strings.Contains(string(after), "other/") {
			t.Errorf("%s: status %d, %s", c.line, status, stderr)
		}
	}
}

func TestACorpusThatTeachesNothingOrIsOtherJSONSaysSo(t *testing.T) {
	run := inCorpusFolder(t)
	for name, c := range map[string]struct{ text, says string }{
		"nested.txt": {"Ada B-PER O\nleft O O\n", `every token has the label "O"`},
		"list.json":  {"[\n  {\"tokens\": [\"a\"], \"tags\": [\"O\"]}\n]\n", "a sentence a line"},
		"spans.json": {`{"text": "北京", "label": {"place": {"北京": [[0, 1]]}}}`, `a list of "tokens"`},
	} {
		put(t, name, c.text)
		if _, stderr, code := run("train "+name+" -o out.crfx", ""); code == 0 || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: exit %d, %s", name, code, stderr)
		}
	}
}
