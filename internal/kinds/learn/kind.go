package learn

import (
	"crfx/internal/kinds/decoders"
	"crfx/internal/kinds/hmm"
	"crfx/internal/kinds/kind"
	"crfx/internal/kinds/memm"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
)

// The kinds that this package completes with their learning.
var (
	HMMKind  = hmm.Kind(readHMMKind)
	MEMMKind = memm.Kind(readMEMMKind, StatedKeys)
)

// StatedKeys says how a paper states the keys that learning adds to a chain's.
var StatedKeys = []kind.Key{
	{Name: "templates", Caption: say.T("feature templates", "特征模板")},
	{Name: "test", Optional: true},
}

func readHMMKind(file *modelfile.File) (*lesson.Model, error) {
	h, err := hmm.Read(file)
	if err != nil {
		return nil, err
	}
	c, err := WithHMM(h)
	if err != nil {
		return nil, err
	}
	return decoders.Add(c), nil
}

func readMEMMKind(file *modelfile.File) (*lesson.Model, error) {
	readChain := memm.Read
	if Wanted(file) {
		readChain = ReadMEMM
	}
	c, err := readChain(file)
	if err != nil {
		return nil, err
	}
	return decoders.Add(c), nil
}
