// Package corpora is what the commands train, tag and eval do with real corpora,
// and what they say about it.
package corpora

import (
	"cmp"
	"io"
	"os"
	"slices"

	"crfx/crf/corpus"
	"crfx/internal/say"
	"crfx/internal/textfile"
)

// Reading is how the user says that corpora are to be read. The zero value suits most.
type Reading struct {
	Format    string // one of Formats, or "" to go by the first lines
	Encoding  string
	XPOS      bool
	Stdin     io.Reader // what the name - stands for
	StdinName string    // what messages call it, if not stdin
}

// Formats lists the formats of corpora.
func Formats() []string {
	return []string{string(corpus.Columns), string(corpus.CoNLLU), string(corpus.Segmented), string(corpus.Slashed), string(corpus.Text)}
}

// input is an open corpus.
type input struct {
	*corpus.Reader
	name string
	file *os.File // nil for standard input
}

func (in *input) close() {
	if in.file != nil {
		in.file.Close()
	}
}

// open opens a file, or standard input for "-", filling in the source from what the user said.
func (r Reading) open(path string, source corpus.Source) (*input, error) {
	if r.Format != "" && !slices.Contains(Formats(), r.Format) {
		return nil, say.Fail("{1} is no format of a corpus. {2}", "{1} 不是语料的格式。{2}", say.Quote(r.Format), say.Suggest(r.Format, Formats()))
	}
	encoding, err := textfile.ParseEncoding(r.Encoding)
	if err != nil {
		return nil, err
	}
	source.Encoding, source.Format, source.XPOS = encoding.Codec, corpus.Format(r.Format), r.XPOS
	if path == "-" {
		source.Live = source.Untagged
		return &input{Reader: corpus.NewReader(r.Stdin, source), name: cmp.Or(r.StdinName, "stdin")}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &input{Reader: corpus.NewReader(file, source), name: path, file: file}, nil
}

// Labelled reads a whole labelled corpus. If a model is given, the corpus must fit it.
func (r Reading) Labelled(path string, model *corpus.Model) ([]corpus.Sentence, corpus.Format, error) {
	in, err := r.open(path, corpus.Source{Model: model})
	if err != nil {
		return nil, "", err
	}
	defer in.close()
	sentences, err := in.ReadAll()
	if err != nil {
		return nil, "", Explain(in.name, err)
	}
	return sentences, in.Format, nil
}

// IsTrained reports whether a file is meant as a trained model, ours or CRF++'s. It reads only the first bytes.
func IsTrained(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // reading a pipe would use it up
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, corpus.SniffLength)
	n, _ := io.ReadFull(file, head)
	return corpus.IsModel(head[:n])
}

// LoadModel reads a trained model.
func LoadModel(path string) (*corpus.Model, error) { return load(path, corpus.ReadModel) }

func load(path string, read func(io.Reader) (*corpus.Model, error)) (*corpus.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	model, err := read(file)
	if err != nil {
		return nil, explainModel(path, err)
	}
	return model, nil
}

func loadTemplates(path string) ([]corpus.Template, error) {
	text, err := textfile.Load(path)
	if err != nil {
		return nil, err
	}
	templates, err := corpus.ParseTemplates(text)
	if err != nil {
		return nil, Explain(path, err)
	}
	return templates, nil
}
