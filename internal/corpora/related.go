package corpora

import (
	"maps"
	"slices"

	"crfx/crf"
	"crfx/crf/corpus"
	"crfx/internal/say"
)

// checkLabels refuses sentences whose labels are of another kind than the model's, since nearly all would count as mistakes.
func checkLabels(name string, sentences []corpus.Sentence, model *corpus.Model) error {
	counts := map[string]int{}
	for _, s := range sentences {
		for _, label := range s.Labels {
			counts[label]++
		}
	}
	stranger, found := unrelated(counts, model.Labels)
	if !found {
		return nil
	}
	return say.At(name, 0, say.Fail(
		"most labels here, such as {1}, are unknown to the model, which has labels such as {2}. "+
			"Give a file that is labelled as its corpus was.",
		"这里的标记（如 {1}）大多是模型没有的，模型的标记形如 {2}。请给出与训练语料标注方式相同的文件。",
		say.Quote(stranger), say.Quote(model.Labels[0])))
}

// unrelated returns the commonest label of the counted tokens that the others lack, if most tokens have such a one.
// Two sets that both mark spans are related, whatever their types.
func unrelated(counts map[string]int, others []string) (stranger string, found bool) {
	labels, lead := slices.Sorted(maps.Keys(counts)), 0
	for _, label := range labels {
		if slices.Contains(others, label) {
			lead -= counts[label]
			continue
		}
		lead += counts[label]
		if counts[label] > counts[stranger] {
			stranger = label
		}
	}
	return stranger, lead > 0 && (!crf.NewScheme(labels).MarksSpans() || !crf.NewScheme(others).MarksSpans())
}
