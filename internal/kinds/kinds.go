// Package kinds builds a model of whatever kind a file describes.
package kinds

import (
	"maps"
	"slices"
	"strings"

	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/decoders"
	"crfx/internal/kinds/graph"
	"crfx/internal/kinds/grid"
	"crfx/internal/kinds/hmm"
	"crfx/internal/kinds/learn"
	"crfx/internal/kinds/memm"
	"crfx/internal/kinds/scores"
	"crfx/internal/kinds/semicrf"
	"crfx/internal/kinds/trained"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
)

// readers holds a reader for each value of the key "kind".
var readers = map[string]func(*modelfile.File) (*lesson.Model, error){
	"trained": trained.Read,
	"crf":     readCRF,
	"hmm":     readHMM,
	"memm":    readMEMM,
	"graph":   graph.Read,
	"grid":    grid.Read,
	"semicrf": semicrf.Read,
}

// telltales are keys that give away the kind of a file which does not state it.
var telltales = []struct{ key, kind string }{
	{"pi", "hmm"}, {"variables", "graph"}, {"edges", "graph"}, {"arrows", "graph"}, {"picture", "grid"}, {"longest", "semicrf"},
}

// Build returns the model that a file describes.
func Build(file *modelfile.File) (*lesson.Model, error) {
	kind, node := "crf", file.Get("kind")
	if node.Exists() {
		kind = strings.ToLower(node.Text())
	}
	for _, telltale := range telltales {
		if key := file.Get(telltale.key); key.Exists() && !node.Exists() {
			key.Fail("\"{1}\" belongs to another kind of model. Add the line \"kind: {2}\".", "“{1}” 属于另一种模型。请加上一行 “kind: {2}”。", say.S(telltale.key), say.S(telltale.kind))
		}
	}
	read, known := readers[kind]
	if !known {
		node.Fail("there is no kind of model {1}. {2}", "没有 {1} 这种模型。{2}", say.Quote(kind), say.Suggest(kind, slices.Sorted(maps.Keys(readers))))
		return nil, file.Err()
	}
	model, err := read(file)
	if err != nil {
		return nil, err
	}
	file.CheckSettings()
	model.Work = file.Work
	model.Title, model.Note = file.Get("title").Say(), file.Get("note").Say()
	if opens := file.Get("lesson"); opens.Exists() {
		model.Opens = opens.Text()
		_, err := model.Lesson(model.Opens)
		opens.Refuse(err)
	}
	addRemarks(model, file)
	addPrintings(model.Sheet, file)
	model.Notices = append(model.Notices, file.Notices...)
	return model, file.Err()
}

func readCRF(file *modelfile.File) (*lesson.Model, error) {
	read := chain.ReadFeatures
	if file.Get("matrices").Exists() {
		read = chain.ReadMatrices
	} else if file.Get("emissions").Exists() || file.Get("transitions").Exists() {
		read = scores.Read
	} else if learn.Wanted(file) {
		read = learn.ReadCRF
	}
	c, err := read(file)
	if err != nil {
		return nil, err
	}
	return decoders.Add(c), nil
}

func readHMM(file *modelfile.File) (*lesson.Model, error) {
	h, err := hmm.Read(file)
	if err != nil {
		return nil, err
	}
	c, err := learn.WithHMM(h)
	if err != nil {
		return nil, err
	}
	return decoders.Add(c), nil
}

func readMEMM(file *modelfile.File) (*lesson.Model, error) {
	read := memm.Read
	if learn.Wanted(file) {
		read = learn.ReadMEMM
	}
	c, err := read(file)
	if err != nil {
		return nil, err
	}
	return decoders.Add(c), nil
}
