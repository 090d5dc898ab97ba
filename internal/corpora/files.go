// Package corpora is what the commands train, tag and eval do with real corpora,
// and what they say about it.
package corpora

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"crfx/crf/corpus"
	"crfx/internal/say"
	"crfx/internal/textfile"
)

// Reading is how the user says that corpora are to be read. The zero value suits most.
type Reading struct {
	corpus.Reading
	Encoding  string
	Stdin     io.Reader // what the name - stands for
	StdinName string    // what messages call it, if not stdin
}

// Formats lists the formats of corpora.
func Formats() (names []string) {
	for _, format := range []corpus.Format{
		corpus.Columns, corpus.LabelFirst, corpus.CoNLLU, corpus.Segmented, corpus.Slashed, corpus.JSONLines, corpus.Text,
	} {
		names = append(names, string(format))
	}
	return names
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
	if format := string(r.Format); format != "" && !slices.Contains(Formats(), format) {
		return nil, say.Fail("{1} is no format of a corpus. {2}",
			"{1} 不是语料的格式。{2}", say.Quote(format), say.Suggest(format, Formats()))
	}
	if slices.ContainsFunc(r.LabelNames, func(name string) bool { return name == "" || strings.ContainsAny(name, " \t\r\n[]'") }) {
		return nil, say.Fail("--label-names takes names with only commas between them, such as O,B-PER,I-PER",
			"--label-names 的各个名称之间只能用逗号隔开，例如 O,B-PER,I-PER")
	}
	encoding, err := textfile.ParseEncoding(r.Encoding)
	if err != nil {
		return nil, err
	}
	source.Encoding, source.Reading = encoding.Codec, r.Reading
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

// Corpus is a labelled corpus, and how it was read.
type Corpus struct {
	Sentences []corpus.Sentence
	Reading   corpus.Reading
	Markup    corpus.Markup
}

// Labelled reads a whole labelled corpus. If a model is given, the corpus must fit it.
func (r Reading) Labelled(path string, model *corpus.Model) (Corpus, error) {
	in, err := r.open(path, corpus.Source{Model: model})
	if err != nil {
		return Corpus{}, err
	}
	defer in.close()
	sentences, err := in.ReadAll()
	if err != nil {
		return Corpus{}, Explain(in.name, err)
	}
	if model != nil {
		err = checkLabels(in.name, sentences, model)
	}
	return Corpus{sentences, in.Reading, in.Markup}, err
}

// head returns a file's first bytes, or none of a pipe, which reading would use up.
func head(path string, size int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, size))
	return start
}

// IsTrained reports whether a file is meant as a trained model, ours or CRF++'s. It reads only the first bytes.
func IsTrained(path string) bool { return corpus.IsModel(head(path, corpus.SniffLength)) }

// IsJSONLines reports whether a file is meant as a corpus in JSON Lines, though it may be named .json as a model file may.
func IsJSONLines(path string) bool { return corpus.IsJSONLines(head(path, 64<<10)) }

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
