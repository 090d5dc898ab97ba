package corpora

import (
	"slices"

	"crfx/internal/lesson"
	"crfx/internal/say"
)

// History is the updates of the method now running.
type History []Progress

// Add records an update. A method's start clears what its warm-up left.
func (h *History) Add(p Progress) {
	if p.Update == 0 {
		*h = nil
	}
	*h = append(*h, p)
}

// Curves plots the loss, or a perceptron's mistakes, and then with held-out data the two accuracies.
func (h History) Curves() []lesson.Curve {
	latest, updates := h[len(h)-1], say.T("update", "更新次数")
	losses := h.series(say.Text{}, func(p Progress) float64 { return p.Loss })
	first := lesson.Curve{Title: say.T("Loss", "损失"), XLabel: updates, LogY: true, Series: []lesson.Series{losses}}
	if latest.Method.IsPerceptron() {
		first = lesson.Curve{Title: say.T("Sentences tagged wrongly", "标错的句子数"), XLabel: updates,
			Series: []lesson.Series{h[1:].series(say.Text{}, func(p Progress) float64 { return float64(p.Wrong) })}}
	}
	if !latest.HasDev {
		return []lesson.Curve{first}
	}
	best := 0
	for k, p := range h {
		if p.HeldOut >= h[best].HeldOut {
			best = k
		}
	}
	// The first updates are so far off that on their scale the two curves would be one.
	skipped := slices.IndexFunc(h, func(p Progress) bool { return 1-p.HeldOut <= 2*(1-h[best].HeldOut) })
	skipped = min(skipped, len(h)/2)
	heldOut := h[skipped:].series(say.T("held-out (@ best)", "验证集（@ 最好）"), func(p Progress) float64 { return 100 * p.HeldOut })
	heldOut.Marked = best - skipped + 1
	return []lesson.Curve{first, {Title: say.T("Accuracy, %", "准确率（%）"), XLabel: updates, Series: []lesson.Series{
		h[skipped:].series(say.T("training", "训练集"), func(p Progress) float64 { return 100 * p.Training }), heldOut,
	}}}
}

func (h History) series(name say.Text, y func(Progress) float64) lesson.Series {
	return lesson.Series{Name: name, N: len(h), At: func(k int) (float64, float64) { return float64(h[k].Update), y(h[k]) }}
}
