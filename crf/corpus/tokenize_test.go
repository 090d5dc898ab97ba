package corpus

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// treebank writes one sentence as CoNLL-U. A word such as du=de+le is a contraction.
func treebank(sentence string) string {
	var text strings.Builder
	id := 1
	for word := range strings.FieldsSeq(sentence) {
		form, rest, contracted := strings.Cut(word, "=")
		pieces := []string{form}
		if contracted {
			pieces = strings.Split(rest, "+")
			fmt.Fprintf(&text, "%d-%d %s _ _ _ _ _ _ _ _\n", id, id+len(pieces)-1, form)
		}
		for _, piece := range pieces {
			fmt.Fprintf(&text, "%d %s _ X _ _ 0 dep _ _\n", id, piece)
			id++
		}
	}
	return text.String()
}

func TestRawTextIsCutAsTheCorpusWas(t *testing.T) {
	for _, c := range []struct{ corpus, text, want string }{
		{"we don't=do+n't know", "I don't know", "I do n't know"},
		{"we do n't know", "Can't, WON’T, shouldn't've, O'Brien's", "Ca n't , WO N’T , should n't 've , O'Brien 's"},
		{"we don't know", "Don't, don't.", "Don't , don't ."},
		{"we cannot=can+not go", "Cannot go", "Can not go"},
		{"l' eau du=de+le lac des=de+les des des", "Du vin, l'an des", "De le vin , l' an des"},
		{"well - off and far - off e-mail", "far-out-there e-mail", "far - out - there e-mail"},
		{"well-off and far-off - they said", "far-out", "far-out"},
	} {
		sentences := must(NewReader(strings.NewReader(treebank(c.corpus)), Source{}).ReadAll())
		for _, design := range []Design{{}, {HashBits: 8}} {
			if design.HashBits > 0 && strings.Contains(c.want, "e-mail") {
				continue // a hashed model cannot tell which words it has seen
			}
			m, data := built(sentences, design)
			var file bytes.Buffer
			if err := m.WithWeights(randomWeights(data.Size())).Write(&file); err != nil {
				t.Fatal(err)
			}
			s, _ := must(ReadUnnamed(&file)).Tokenize(c.text)
			if got := strings.Join(s.Cells, " "); got != c.want {
				t.Errorf("after %q, with %d hash bits: %q, want %q", c.corpus, design.HashBits, got, c.want)
			}
		}
	}
}
