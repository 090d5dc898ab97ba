package corpus

import (
	"errors"
	"fmt"
	"strings"
	"testing"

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
		"我 爱 天安门\n你好\u3000吗 ？ 好 了\n": "我,爱,天,安,门=S,S,B,M,E ; 你,好,吗,？,好,了=B,E,S,S,S,S",
		"我\u3000来\u3000。\n":          "我,来,。=S,S,S",
		"我 来 。\n":                    "我,来,。=S,S,S",
		"我 代词\n来 动词\n\n好 形容词\n":      "我,来=代词,动词 ; 好=形容词",
		"我/r 1/2/m\n":                "我,1/2=r,m",
		"in\tO\nNew York\tB\n.\tO\n": "in,New York,.=O,B,O",
		"\u3000 O\n":                 "\u3000=O",
		"# text\n" + row("1-2", "du", "_") + row("1", "de", "ADP") + row("2", "#", "SYM") + row("2.1", "x", "X"): "de,#=ADP,SYM",
	} {
		if got, err := read(text, Source{}); got != want {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
}

func TestBadFilesNameTheirLine(t *testing.T) {
	for text, want := range map[string]Error{
		"":                        {Problem: Empty},
		"a N O\n\nb O\nc N O\n":   {Problem: Ragged, Line: 3, Got: 2, Want: 3},
		"a O\nb N O\nc N O\n":     {Problem: Ragged, Line: 1, Got: 2, Want: 3},
		"a\nb\n":                  {Problem: FewColumns, Line: 1, Got: 1, Want: 2},
		"a O\n\xb1\xb1\xbe\xa9 O": {Problem: Undecodable, Line: 2},
		"我 来\n你 去\n":              {Problem: Ambiguous, Line: 1},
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
		m, _, err := Build(sentences, Design{Format: r.Format})
		return must(m, err)
	}
	names, chunks, segments := model("Mr. B\nLi I\nran O\n"), model("dogs NN B\nrun VB O\n"), model("我 爱 北京 。\n")
	for _, c := range []struct {
		model      *Model
		text, want string
	}{
		{names, "Mr. Li's well-off, 3.5 U.S. ran.\nHi there\n", "Mr.,Li,'s,well-off,,,3.5,U.S.,ran,.= ; Hi,there="},
		{names, "Hello world\n", "Hello,world="},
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
