package corpus

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(text string, source Source) (string, error) {
	sentences, err := NewReader(strings.NewReader(text), source).ReadAll()
	var got []string
	for _, s := range sentences {
		got = append(got, strings.Join(s.Cells, ",")+"="+strings.Join(s.Labels, ","))
	}
	return strings.Join(got, " ; "), err
}

func TestOrdinaryFilesReadAlike(t *testing.T) {
	const clean, want = "# # B\n京 N I\n\nc V O\n\n", "#,#,京,N=B,I ; c,V=O"
	for name, text := range map[string]string{
		"clean":          clean,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":            "\ufeff" + clean,
		"tabs":           strings.ReplaceAll(clean, " ", "\t"),
		"padded":         " \n\n" + strings.ReplaceAll(strings.ReplaceAll(clean, " ", "  \t"), "\n", " \n"),
		"no last line":   strings.TrimSpace(clean),
		"document start": "-DOCSTART- -X- -X- O\n\n" + strings.Replace(clean, "\n\n", "\n-DOCSTART- O\n", 1),
		"UTF-16":         must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
	} {
		if got, err := read(text, Source{}); got != want {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	if got, err := read(must(simplifiedchinese.GBK.NewEncoder().String(clean)), Source{Encoding: simplifiedchinese.GBK}); got != want {
		t.Errorf("GBK: %q, %v", got, err)
	}
}

func TestFormatsAreToldApart(t *testing.T) {
	row := func(id, form, tag string) string {
		return fmt.Sprintf("%s\t%s\t_\t%s\t_\t_\t_\t_\t_\t_\n", id, form, tag)
	}
	for text, want := range map[string]string{
		"我 爱 天安门\n你好\u3000吗 ？ 好 了\n":           "我,爱,天,安,门=S,S,B,M,E ; 你,好,吗,？,好,了=B,E,S,S,S,S",
		"我\u3000来\u3000。\n":                    "我,来,。=S,S,S",
		"我 来 。\n":                              "我,来,。=S,S,S",
		"我 代词\n来 动词\n\n好 形容词\n":                "我,来=代词,动词 ; 好=形容词",
		"我/r 1/2/m\n":                          "我,1/2=r,m",
		"in\tO\nNew York\tB\n.\tO\n":           "in,New York,.=O,B,O",
		"New York\tB\nLos Angeles\tB\nin\tO\n": "New York,Los Angeles,in=B,B,O",
		"Word\tTag\nAda\tB-PER\n":              "Ada=B-PER",
		"B-PER\tAda\nO\tleft\n":                "Ada,left=B-PER,O",
		"he Case=Nom\nran Tense=Past\n":        "he,ran=Case=Nom,Tense=Past",
		"# id 17\tdomain=train\nAda _ _ B-PER\n\n# id 18\tdomain=train\n# _ _ O\nRome _ _ B-LOC\n": "Ada,_,_=B-PER ; #,_,_,Rome,_,_=O,B-LOC",
		"# remark\nAda B-PER\n\n#go B-TAG\n": "Ada=B-PER ; #go=B-TAG",
		"# sent_id = 1\n# #\n5 CD\n":         "#,5=#,CD",
		"20200101-01-001-001/m  参观/v  [北京/ns  大学/n]nt  。/w\n20200101-01-001-002/m\n":         "参观,北京,大学,。=v,ns,n,w",
		"[/w [1]/m [[a/n b/n]/nz c/n]/nt ]/w [x/n\n":                                         "[,[1],a,b,c,],[x=w,m,n,n,n,w,n",
		"1\tNew York\t_\tPROPN\t_\t_\t0\troot\t_\tGloss=big apple\n":                         "New York=PROPN",
		`{"id": "0", "tokens": ["Ada", "\u4eac"], "pos_tags": [7, 8], "ner_tags": [1.0, 0]}`: "Ada,京=1,0",
		`{"tokens":[],"tags":[]}` + "\n\n" + `{"tokens":["a b"],"tags":["O"]}`:               "a b=O",
		"\u3000 O\n": "\u3000=O",
		"# text\n" + row("1-2", "du", "_") + row("1", "de", "ADP") + row("2", "#", "SYM") + row("2.1", "x", "X"): "de,#=ADP,SYM",
	} {
		if got, err := read(text, Source{}); got != want {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
}

func TestBadFilesNameTheirLine(t *testing.T) {
	for text, want := range map[string]Error{
		"":                           {Problem: Empty},
		"a N O\n\nb O\nc N O\n":      {Problem: Ragged, Line: 3, Got: 2, Want: 3},
		"a O\nb N O\nc N O\n":        {Problem: Ragged, Line: 1, Got: 2, Want: 3},
		"in\tO\nNew York\t\nat\tO\n": {Problem: Ragged, Line: 2, Got: 1, Want: 2},
		"a N O\n\n# O\nc N O\n":      {Problem: Ragged, Line: 3, Got: 2, Want: 3},
		"B-NP\tw[0]=He\t__BOS__\nO\tw[0]=.\tw[-1]=He\n":                             {Problem: CRFsuite, Line: 1},
		"NN\tw=dog\tend=og\nVB\tw=ran\tend=an\n":                                    {Problem: CRFsuite, Line: 1},
		"NN " + strings.Join(strings.Split("acdfghjknpqrtvwxyz345", ""), "\nNN "):   {Problem: WhichLabel, Line: 1},
		"Sentence #,Word,Tag\nSentence: 1,Ada,B-per\n,left,O\n,early,O\n,today,O\n": {Problem: Commas, Line: 1},
		"The_DT dog_NN ran_VBD\nIt_PRP sat_VBD down_RP\n":                           {Problem: Underscored, Line: 1},
		"在 O\n  O\n京 B-LOC\n":                                                       {Problem: SpaceToken, Line: 2},
		`[{"tokens": ["a"], "tags": ["O"]}]`:                                        {Problem: BadJSON, Line: 1},
		`"Ada" "B-PER"`:                                                             {Problem: Quoted, Line: 1},
		"x a _ X _ _ 0 root _ _\n" + strings.Repeat("2 a _ X _ _ 0 root _ _\n", 2):  {Problem: Misnumbered, Line: 1, Text: "x", Want: 1},
		"a/n b/n]nt\n": {Problem: Unopened, Line: 1, Text: "b/n]nt"},
		strings.Repeat("1 a _ X _ _ 0 root _ _\n", 2): {Problem: Misnumbered, Line: 2, Text: "1", Want: 2},
		`{"tokens": ["a"], "tags": []}`:               {Problem: Unpaired, Line: 1, Text: "tags", Want: 1},
		`{"tokens": ["a"], "tags": [null]}`:           {Problem: Unlabelled, Line: 1, Text: "a"},
		`{"tokens": ["a"], "gold": [1]}`:              {Problem: NoLabelKey, Line: 1},
		`{"tokens": [""], "tags": [1]}`:               {Problem: BadToken, Line: 1},
		"[\n {\n  \"tokens\": []\n }\n]":              {Problem: BadJSON, Line: 1},
		"a\nb\n":                                      {Problem: FewColumns, Line: 1, Got: 1, Want: 2},
		"a O\n\xb1\xb1\xbe\xa9 O":                     {Problem: Undecodable, Line: 2},
		"我 来\n你 去\n":                                  {Problem: Ambiguous, Line: 1},
	} {
		_, err := read(text, Source{})
		if got, ok := errors.AsType[*Error](err); !ok || *got != want {
			t.Errorf("%q: got %v, want %v", text, err, &want)
		}
	}
}

func TestInputIsReadAsItsModelNeeds(t *testing.T) {
	model := func(text string) *Model {
		r := NewReader(strings.NewReader(text), Source{})
		sentences := must(r.ReadAll())
		m, _, err := Build(sentences, Design{Reading: r.Reading})
		return must(m, err)
	}
	names, chunks, segments := model("Mr. B\nLi I\nran O\n"), model("dogs NN B\nrun VB O\n"), model("我 爱 北京 。\n")
	crfpp := must(ReadModel(strings.NewReader(crfppModel)))
	for _, c := range []struct {
		model      *Model
		text, want string
	}{
		{names, "Mr. Li's well-off, 3.5 U.S. ran.\nHi there\n", "Mr.,Li,'s,well-off,,,3.5,U.S.,ran,.= ; Hi,there="},
		{names, "Hello world\n", "Hello,world="},
		{names, "the cat\nmy e-mail\n", "the,cat= ; my,e-mail="},
		{names, "cats NNS\nrun VBP\n", "cats,NNS,run,VBP="},
		{names, "cats\tn\n", "cats,n="},
		{names, "Li\n\u3000\nran\n", "Li,\u3000,ran="},
		{crfpp, "a x\nb y\n", "a,x,b,y="},
		{names, "Li B-NEW\n", "Li,B-NEW="},
		{model("go VB\n. .\n"), "we go .\n", "we,go,.="},
		{names, "Li\nran\n", "Li,ran="},
		{names, "Li B\nran X\n", "Li,B,ran,X="},
		{chunks, "cats NN\nrun VB\n", "cats,NN,run,VB="},
		{chunks, "1/2/CD cats/NN\n", "1/2,CD,cats,NN="},
		{chunks, "all the cats run\n", ""},
		{chunks, "cats B\nrun O\n", ""},
		{segments, "我爱你\n北京\n", "我,爱,你= ; 北,京="},
		{segments, "北京 好\n", "北,京,好=B,E,S"},
	} {
		if got, err := read(c.text, Source{Model: c.model, Untagged: true}); got != c.want {
			t.Errorf("%q: %q, %v", c.text, got, err)
		}
	}
}

func TestALiveInputIsNotJudgedByHalfALineOrByItsComments(t *testing.T) {
	const text = "\n# newdoc\n# sent_id = 1\n1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n"
	r := NewReader(iotest.OneByteReader(strings.NewReader(text)), Source{Live: true})
	if s := must(r.Read()); r.Format != CoNLLU || s.Cells[0] != "a" {
		t.Errorf("%s: %v", r.Format, s)
	}
}
