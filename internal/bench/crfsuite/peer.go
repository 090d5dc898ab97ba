package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"

	"crfx/crf/corpus"
	"crfx/internal/corpora"
)

//go:embed peer.py
var script string

func (t *task) runPeer(python, scratch string) error {
	model, err := corpora.LoadModel(t.model)
	if err != nil {
		return err
	}
	_, t.ours.Weights = model.Size()
	train, test := filepath.Join(scratch, "train"), filepath.Join(scratch, "test")
	if _, err := expand(model, t.train, train); err != nil {
		return err
	}
	sentences, err := expand(model, t.test, test)
	if err != nil {
		return err
	}
	const c2 = "0.5" // CRFsuite's penalty is c2·‖w‖², and ours (λ₂/2)‖w‖²
	done, err := run(nil, python, "-c", script, train, test, filepath.Join(scratch, "peer.model"), c2)
	if err != nil {
		return err
	}
	var reply struct {
		measures
		Predicted [][]string
	}
	if err := json.Unmarshal(done.out, &reply); err != nil {
		return err
	}
	t.peer, t.peer.Score = reply.measures, &corpus.Score{}
	for k, s := range sentences {
		t.peer.Score.Add(s.Labels, reply.Predicted[k])
	}
	return nil
}

// expand writes a corpus with the attributes that the model's templates give, for the peer to use.
func expand(model *corpus.Model, from, to string) ([]corpus.Sentence, error) {
	read, err := corpora.Reading{}.Labelled(from, model)
	if err != nil {
		return nil, err
	}
	sentences := read.Sentences
	var text bytes.Buffer
	for _, s := range sentences {
		for k, label := range s.Labels {
			text.WriteString(label)
			for _, attribute := range model.Attributes(s, k+1) {
				if !attribute.Edge { // CRFsuite has the transitions of itself
					text.WriteString("\t" + attribute.Name)
				}
			}
			text.WriteByte('\n')
		}
		text.WriteByte('\n')
	}
	return sentences, os.WriteFile(to, text.Bytes(), 0o600)
}
