package corpora

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"crfx/crf/corpus"
	"crfx/internal/say"
)

// Report returns a score as lines of at most about the given width. The totals
// come last, where they stay on the screen.
func Report(score *corpus.Score, lang say.Lang, width int) []string {
	lines := []string{say.T("Confusion matrix: a row is the true label, a column the predicted one.",
		"混淆矩阵：行是正确标记，列是预测标记。").In(lang), ""}
	lines = append(lines, confusion(score, width)...)

	head, unit := say.T("type", "类型"), say.T("Spans", "片段")
	if !score.OfSpans() {
		head, unit = say.T("label", "标记"), say.T("Labels", "标记")
	}
	rows := [][]string{{head.In(lang)}}
	rows[0] = append(rows[0], strings.Fields(say.T("precision recall F1 true predicted correct",
		"精确率 召回率 F1 实有 预测 正确").In(lang))...)
	byType := score.ByType()
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		c := byType[name]
		if name == "" {
			name = say.T("(no type)", "（无类型）").In(lang)
		}
		rows = append(rows, []string{say.Safe(name), percent(c.Precision()).EN, percent(c.Recall()).EN, percent(c.F1()).EN,
			strconv.Itoa(c.Gold), strconv.Itoa(c.Predicted), strconv.Itoa(c.Correct)})
	}
	if len(byType) > 1 {
		lines = append(append(lines, align(rows, "  ")...), "")
	}
	for _, note := range labelNotes(score.Labels()) {
		lines = append(lines, note.In(lang))
	}
	total := score.Total()
	return append(lines,
		say.T("Tokens: {1} right of {2}, in {3}.",
			"词元：{3}共 {2} 个，标对 {1} 个。",
			grouped(score.Right), grouped(score.Tokens), counted(score.Sentences, "sentence", "sentences", "个句子")).In(lang),
		say.T("{1}: {2} correct of {3} predicted and {4} true.",
			"{1}：实有 {4} 个，预测 {3} 个，其中正确 {2} 个。",
			unit, grouped(total.Correct), grouped(total.Predicted), grouped(total.Gold)).In(lang),
		say.T("accuracy {1}  precision {2}  recall {3}  F1 {4}", "准确率 {1}  精确率 {2}  召回率 {3}  F1 {4}",
			percent(score.Accuracy()), percent(total.Precision()), percent(total.Recall()), percent(total.F1())).In(lang))
}

// confusion lays out the matrix. Where the labels do not fit above their columns
// they are numbered, and where the columns still do not fit they come in blocks.
func confusion(score *corpus.Score, width int) (lines []string) {
	labels := score.Labels()
	rows := [][]string{make([]string, 1+len(labels))}
	for k, gold := range labels {
		row := []string{say.Safe(gold)}
		for _, predicted := range labels {
			row = append(row, ".")
			if score.Confusion[[2]string{gold, predicted}] > 0 {
				row[len(row)-1] = strconv.Itoa(score.Confusion[[2]string{gold, predicted}])
			}
		}
		rows[0][k+1] = row[0]
		rows = append(rows, row)
	}
	if named := align(rows, "  "); ansi.StringWidth(named[0]) <= width {
		return append(named, "")
	}
	for k := 1; k < len(rows); k++ {
		number := strconv.Itoa(k)
		rows[0][k], rows[k][0] = number, strings.Repeat(" ", len(strconv.Itoa(len(labels)))-len(number))+number+" "+rows[k][0]
	}
	widths := columnWidths(rows)
	for first, end := 1, 1; first < len(widths); first = end {
		for used := widths[0]; end < len(widths) && (end == first || used+1+widths[end] <= width); end++ {
			used += 1 + widths[end]
		}
		var block [][]string
		for _, row := range rows {
			if slices.ContainsFunc(row[first:end], func(cell string) bool { return cell != "." }) {
				block = append(block, append(row[:1:1], row[first:end]...))
			}
		}
		lines = append(append(lines, align(block, " ")...), "")
	}
	return lines
}

func columnWidths(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for k, cell := range row {
			widths[k] = max(widths[k], ansi.StringWidth(cell))
		}
	}
	return widths
}

// align sets the first column to the left and the others to the right.
func align(rows [][]string, gap string) (lines []string) {
	widths := columnWidths(rows)
	for _, row := range rows {
		line := row[0] + strings.Repeat(" ", widths[0]-ansi.StringWidth(row[0]))
		for k := 1; k < len(row); k++ {
			line += gap + strings.Repeat(" ", widths[k]-ansi.StringWidth(row[k])) + row[k]
		}
		lines = append(lines, line)
	}
	return lines
}
