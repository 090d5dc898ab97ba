package corpus

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
)

// refused reports whether there is an error, which must be one of ours.
func refused(t *testing.T, err error) bool {
	if _, ours := errors.AsType[*Error](err); err != nil && !ours {
		t.Fatalf("an error without a problem: %v", err)
	}
	return err != nil
}

// use puts a model through what the commands do with one.
func use(t *testing.T, m *Model, s Sentence) {
	if path := m.NewTagger().Tag(&s); len(path) != s.Len() && path != nil {
		t.Fatalf("%d labels for %d tokens", len(path), s.Len())
	}
	m.Attributes(s, 1)
	m.Transitions()
	for range m.Weights() {
	}
	if chain, err := m.Chain(s); err == nil {
		_, _ = chain.Infer()
	}
}

func FuzzCorpusAndTemplates(f *testing.F) {
	f.Add("a N B-X\nb V I-X\n\n-DOCSTART- - O\n\n# N O", "U0:%x[-1,0]/%x[0,1]\n# remark\nB\nB1:%x[2,0]")
	f.Add("\ufeff我们 喜欢\r\n他 去 北京\r\n", "")
	f.Add("# text = a\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\ta\tX\tY\t_\t0\troot\t_\t_\n", "U:%x[0,0]")
	f.Add("20200101-01-001-001/m [a/n bb/n]nt\n", "can't l'eau a-b")
	f.Add(`{"tokens": ["a"], "ner_tags": [0]}`, "# id = 1\nO a\n")
	f.Add("a/X b/c/Y\n//Z\n", "B")
	f.Fuzz(func(t *testing.T, text, patterns string) {
		templates, err := ParseTemplates(patterns)
		refused(t, err)
		sentences, err := NewReader(strings.NewReader(text), Source{}).ReadAll()
		if refused(t, err) {
			return
		}
		m, data, err := Build(sentences, Design{Templates: templates})
		if refused(t, err) {
			return
		}
		m = m.WithWeights(randomWeights(data.Size()))
		var file bytes.Buffer
		if err := m.Write(&file); err != nil {
			t.Fatal(err)
		}
		use(t, must(ReadModel(&file)), sentences[0])
		m.Evaluate(sentences)
		_, err = NewReader(strings.NewReader(patterns), Source{Model: m, Untagged: true}).ReadAll()
		refused(t, err)
	})
}

// sealed returns a trained file with right checksums around any description and body, so that fuzzing gets past them.
func sealed(about, body []byte) []byte {
	seal := func(b []byte) []byte { return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b)) }
	file := binary.LittleEndian.AppendUint32([]byte(magic), FormatVersion)
	file = seal(binary.LittleEndian.AppendUint32(file, uint32(len(about))))
	return seal(append(seal(append(file, about...)), body...))
}

func FuzzTrainedFile(f *testing.F) {
	for _, design := range designs() {
		m, data := built(slices.Repeat([]Sentence{{Width: 1, Cells: []string{"a", "b"}, Labels: []string{"B", "E"}}}, 3), design)
		var file bytes.Buffer
		if err := m.WithWeights(randomWeights(data.Size())).Write(&file); err != nil {
			f.Fatal(err)
		}
		rest := file.Bytes()[len(magic)+4:]
		about := rest[8:][:binary.LittleEndian.Uint32(rest)]
		body := rest[8+len(about)+4 : len(rest)-4]
		if !bytes.Equal(sealed(about, body), file.Bytes()) {
			f.Fatal("the file is not laid out as documented")
		}
		f.Add(about, body)
	}
	f.Add([]byte(crfppModel), []byte(nil))
	f.Fuzz(func(t *testing.T, about, body []byte) {
		for _, file := range [][]byte{about, sealed(about, body)} {
			if m, err := ReadModel(bytes.NewReader(file)); !refused(t, err) && m.Width <= 8 {
				use(t, m, Sentence{Width: m.Width, Cells: strings.Fields(strings.Repeat("a b ", m.Width))})
			}
		}
	})
}
