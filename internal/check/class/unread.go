package class

import (
	"crfx/internal/check"
	"crfx/internal/check/paper"
	"crfx/internal/say"
)

// passedOver returns a notice for each text in a file that is neither marked nor a remark.
// A line left blank is one of those where no questions were set.
func passedOver(file string, p paper.Paper, marker *check.Marker, hasQuestions bool) (notices []say.Text) {
	for _, line := range p.Lines {
		_, err := marker.Resolve(line)
		var why say.Text
		switch {
		case line.Disagrees:
			continue
		case marker.IsHeader(line):
			why = say.T("not marked: {1} is no cell, so the line is taken for a header",
				"未批改：{1} 不是单元格，这一行被当作卷头信息", say.Quote(line.Cell))
		case err != nil:
			continue
		case line.Preface != "":
			why = say.T("{1} before the colon is not read", "冒号前的 {1} 没有被读取", say.Quote(line.Preface))
		case !hasQuestions && len(line.Steps) == 1 && line.Answer() == "":
			why = say.T("not marked: {1} has no answer", "未批改：{1} 没有作答", say.Quote(line.Cell))
		default:
			continue
		}
		notices = append(notices, placed(file, line.Number, why))
	}
	return notices
}
