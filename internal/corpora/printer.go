package corpora

import (
	"fmt"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/crf/corpus"
	"crfx/internal/say"
)

// printer tags sentences, and writes them down as CRF++ does.
type printer struct {
	Tagging
	model      *corpus.Model
	tagger     *corpus.Tagger
	marksSpans bool
	path       []int
	text       []byte
	err        error
}

func (p *printer) print(sentences []corpus.Sentence) {
	p.text = p.text[:0]
	for k := 0; k < len(sentences) && p.err == nil; k++ {
		s := &sentences[k]
		for _, row := range s.Before {
			if !p.Spans {
				p.write(strings.Join(strings.Fields(row), " "), '\t')
				p.text = append(p.text, "O\n\n"...)
			}
		}
		if s.Len() == 0 {
			if p.Spans && s.Before == nil {
				p.text = append(p.text, '\n') // scorers pair lines by their numbers
			}
			continue
		}
		if p.Marginals || p.Best > 0 {
			p.err = p.withProbabilities(s)
			continue
		}
		p.path = p.path[:0]
		for _, y := range p.tagger.Tag(s) {
			p.path = append(p.path, int(y))
		}
		p.sentence(s, p.path, nil)
	}
}

func (p *printer) write(text string, then byte) {
	if p.Terminal {
		text = say.Safe(text)
	}
	p.text = append(append(p.text, text...), then)
}

// withProbabilities heads each path with its probability, and its rank from 0 if several are asked for.
func (p *printer) withProbabilities(s *corpus.Sentence) error {
	chain, err := p.model.Chain(*s)
	if err != nil {
		return err
	}
	posterior, err := chain.Infer()
	if err != nil {
		return err
	}
	for rank, best := range chain.KBest(max(1, p.Best)) {
		p.text = append(p.text, "# "...)
		if p.Best > 0 {
			p.write(strconv.Itoa(rank), ' ')
		}
		p.text = fmt.Appendf(p.text, "%.6f\n", posterior.Prob(best.Path).Float64())
		p.sentence(s, best.Path, posterior)
	}
	return nil
}

func (p *printer) sentence(s *corpus.Sentence, path []int, posterior *crf.Posterior) {
	if p.Spans {
		p.spans(s.Words(), path)
		return
	}
	marginal := func(i, y int) {
		p.write(p.model.Labels[y], '/')
		p.text = append(strconv.AppendFloat(p.text, posterior.Node(i, y).Float64(), 'f', 6, 64), '\t')
	}
	for k, y := range path {
		for _, cell := range s.Row(k + 1) {
			p.write(cell, '\t')
		}
		if s.Labels != nil {
			p.write(s.Labels[k], '\t')
		}
		if !p.Marginals {
			p.write(p.model.Labels[y], '\n')
			continue
		}
		marginal(k+1, y)
		for other := range p.model.Labels {
			marginal(k+1, other)
		}
		p.text[len(p.text)-1] = '\n'
	}
	p.text = append(p.text, '\n')
}

// spans writes 我 爱 北京, [Marie Curie]/PER left Warsaw/LOC, or with labels that mark no spans, dogs/NN run/VB.
func (p *printer) spans(words []string, path []int) {
	var spans []crf.Span
	if p.marksSpans {
		spans = p.model.Scheme().Spans(path)
	} else {
		for k, y := range path {
			spans = append(spans, crf.Span{First: k + 1, Last: k + 1, Type: p.model.Labels[y]})
		}
	}
	between := " "
	if p.model.Characters {
		between = ""
	}
	done := 0
	for _, span := range append(spans, crf.Span{First: len(words) + 1}) {
		if outside := words[done : span.First-1]; len(outside) > 0 {
			p.write(strings.Join(outside, between), ' ')
		}
		done = span.Last
		if done == 0 {
			break
		}
		text := strings.Join(words[span.First-1:span.Last], between)
		if span.Last > span.First && between != "" {
			text = "[" + text + "]"
		}
		if span.Type != "" {
			text += "/" + span.Type
		}
		p.write(text, ' ')
	}
	p.text[len(p.text)-1] = '\n'
}
