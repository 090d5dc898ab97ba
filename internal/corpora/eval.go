package corpora

import (
	"encoding/json"
	"errors"
	"io"
	"slices"

	"crfx/crf/corpus"
	"crfx/internal/say"
)

// Score scores a file whose rows end in the true and the predicted label.
func (r Reading) Score(path string) (*corpus.Score, error) {
	r.Format = string(corpus.Columns)
	in, err := r.open(path, corpus.Source{Untagged: true})
	if err != nil {
		return nil, err
	}
	defer in.close()
	in.Live = false
	score := &corpus.Score{}
	var gold, predicted []string
	for {
		s, err := in.Read()
		switch {
		case errors.Is(err, io.EOF):
			return score, checkScore(in.name, score)
		case err != nil:
			return nil, Explain(in.name, err)
		case s.Width < 2:
			return nil, say.At(in.name, s.Line, say.Fail("this row has one column, but must end in the true label and then the predicted one.",
				"这一行只有一列，但最后两列应当依次是正确标记和预测标记。"))
		}
		for i := 1; i <= s.Len(); i++ {
			row := s.Row(i)
			boundary := row[0] == "-X-" // as in conlleval
			if !boundary {
				gold, predicted = append(gold, row[s.Width-2]), append(predicted, row[s.Width-1])
			}
			if len(gold) > 0 && (boundary || i == s.Len()) {
				score.Add(gold, predicted)
				gold, predicted = gold[:0], predicted[:0]
			}
		}
	}
}

// checkScore refuses a file whose last two columns cannot both be labels.
func checkScore(name string, score *corpus.Score) error {
	if score.Tokens == 0 {
		return Explain(name, &corpus.Error{Problem: corpus.Empty})
	}
	var gold, predicted []string
	for pair := range score.Confusion {
		gold, predicted = append(gold, pair[0]), append(predicted, pair[1])
	}
	slices.Sort(gold)
	slices.Sort(predicted)
	gold, predicted = slices.Compact(gold), slices.Compact(predicted)
	unrelated := score.Right == 0 && corpus.MarkSpans(predicted) && !corpus.MarkSpans(gold)
	if unrelated || max(len(gold), len(predicted)) > 2*corpus.MaxLabels {
		return say.At(name, 0, say.Fail(
			"the last two columns do not hold the same kind of labels. They must be the true and the predicted one, as from crfx tag on a labelled file.",
			"最后两列不是同一类标记。它们应当依次是正确标记和预测标记，对带标记的文件运行 crfx tag 即可得到。"))
	}
	return nil
}

type measures struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Gold      int     `json:"gold"`
	Predicted int     `json:"predicted"`
	Correct   int     `json:"correct"`
}

func measure(c corpus.Counts) measures {
	return measures{c.Precision(), c.Recall(), c.F1(), c.Gold, c.Predicted, c.Correct}
}

// WriteJSON writes a score as one JSON object.
func WriteJSON(out io.Writer, score *corpus.Score) error {
	report := struct {
		Accuracy float64 `json:"accuracy"`
		measures
		Sentences int                       `json:"sentences"`
		Tokens    int                       `json:"tokens"`
		Types     map[string]measures       `json:"types"`
		Confusion map[string]map[string]int `json:"confusion"` // by true label, then predicted
	}{score.Accuracy(), measure(score.Total()), score.Sentences, score.Tokens, map[string]measures{}, map[string]map[string]int{}}
	for name, counts := range score.ByType() {
		report.Types[name] = measure(counts)
	}
	for pair, n := range score.Confusion {
		if report.Confusion[pair[0]] == nil {
			report.Confusion[pair[0]] = map[string]int{}
		}
		report.Confusion[pair[0]][pair[1]] = n
	}
	return json.NewEncoder(out).Encode(report)
}
