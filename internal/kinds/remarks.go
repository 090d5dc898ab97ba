package kinds

import (
	"regexp"
	"slices"

	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// remark is the file's own note for the steps that fill a cell.
type remark struct {
	cell worksheet.ID
	text say.Text
}

var quotedCell = regexp.MustCompile(`\{[^{}]+\}`)

// addRemarks shows each entry of "remarks" at the steps of its lesson that fill its
// cell. A cell's name in braces is replaced by its value, so a remark stays true under edits.
func addRemarks(model *lesson.Model, file *modelfile.File) {
	byLesson := map[int][]remark{}
	for _, item := range file.Get("remarks").OneOrMore() {
		item.Only("lesson", "at", "while", "en", "zh")
		k, err := model.Lesson(item.Get("lesson").Text())
		item.Get("lesson").Refuse(err)
		cell, err := model.Sheet.Resolve(item.Get("at").Text())
		if err != nil { // another sentence may lack the cell
			item.Get("at").Notice("this remark is not shown: {1}", "这条批注不会显示：{1}", say.Explain(err))
			continue
		}
		if holds(model.Sheet, item.Get("while")) {
			byLesson[k] = append(byLesson[k], remark{cell, item.Bilingual()})
		}
	}
	for k, remarks := range byLesson {
		runs := slices.Clone(model.Lessons[k].Runs)
		for r := range runs {
			runs[r].Step = remarked(runs[r].Step, remarks)
		}
		model.Lessons[k].Runs = runs
	}
}

// holds reports whether each cell that a condition names has the value given for it.
func holds(sheet *worksheet.Sheet, condition modelfile.Node) bool {
	if !condition.Exists() {
		return true
	}
	return !slices.ContainsFunc(condition.Pairs(), func(pair modelfile.Pair) bool {
		id, err := sheet.Resolve(pair.Key.Text())
		if err != nil {
			pair.Key.Notice("this remark is not shown: {1}", "这条批注不会显示：{1}", say.Explain(err))
		}
		return err != nil || !worksheet.Same(sheet.Value(id), worksheet.Number{Wide: pair.Value.Number()}, 1e-9)
	})
}

func remarked(build func(int, lesson.View) lesson.Step, remarks []remark) func(int, lesson.View) lesson.Step {
	return func(i int, v lesson.View) lesson.Step {
		step := build(i, v)
		fill := func(quoted string) string {
			if id, err := v.Sheet.Resolve(quoted[1 : len(quoted)-1]); err == nil {
				return v.Val(id).EN
			}
			return quoted
		}
		for _, r := range remarks {
			if step.Cells.Index(r.cell) >= 0 {
				en, zh := quotedCell.ReplaceAllStringFunc(r.text.EN, fill), quotedCell.ReplaceAllStringFunc(r.text.ZH, fill)
				step.Note = say.Sentences(step.Note, say.Text{EN: en, ZH: zh})
			}
		}
		return step
	}
}
