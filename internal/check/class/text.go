package class

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"crfx/internal/check"
	"crfx/internal/draw"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Printer prints what marking found.
type Printer struct {
	draw.Style
	Width int
	// Flags are the words after the model's name that open it as it was marked.
	Flags []string
	// Details asks for every answer where a class would otherwise get a line for each student.
	Details bool
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./=@:,+-]+$`)

// command returns the command line that opens the step of a cell.
func command(model []string, cell ws.ID) string {
	words := slices.Concat([]string{"crfx"}, model, []string{"--at", cell.String()})
	for k, word := range words {
		if !plainWord.MatchString(word) {
			words[k] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (p Printer) model(r *Result) []string { return append([]string{r.Problem.Model}, p.Flags...) }

// needsStep reports whether a mark is worth a look at its step.
func needsStep(mark check.Mark) bool {
	return mark.Verdict != check.Correct && mark.Verdict != check.Unreadable
}

// Text returns one sheet's marks, or a class's summary.
func (p Printer) Text(c *Class) string {
	if len(c.Results) == 1 {
		return p.sheet(c.Results[0], nil)
	}
	var out strings.Builder
	for _, r := range c.Results {
		if p.Details && r.Err == nil {
			out.WriteString(say.Safe(r.Sheet) + "\n" + p.sheet(r, nil) + "\n")
		}
	}
	return out.String() + p.summary(c)
}

var signs = map[check.Verdict]string{check.Correct: "✓", check.Carried: "~", check.Wrong: "✗", check.Unreadable: "?", check.Unanswered: "-"}

// widestAnswer is the most columns that an answer takes with its message beside it.
const widestAnswer = 30

// sheet prints a sheet's marks and its tally. Its commands name the model by the given words, or if nil as the user did.
func (p Printer) sheet(r *Result, model []string) string {
	if r.Err != nil {
		return ""
	}
	if model == nil {
		model = p.model(r)
	}
	var lines []draw.Line
	if who := strings.TrimSpace(r.Name + "  " + r.ID); who != "" {
		lines = append(lines, draw.Line{p.Span(who, draw.Text)})
	}
	heads, column := make([]draw.Line, len(r.Marks)), 0
	for k, mark := range r.Marks {
		head := " " + signs[mark.Verdict] + " " + mark.Shown
		if mark.Typed != "" {
			head += " = " + strings.Join(strings.Fields(mark.Typed), " ")
		}
		heads[k] = p.Shortened(draw.Line{p.Span(head, draw.Text)}, p.Width)
		if !mark.Message.IsZero() && heads[k].Width() <= widestAnswer {
			column = max(column, heads[k].Width()+3)
		}
	}
	column = max(column, 5)
	for k, mark := range r.Marks {
		if mark.Message.IsZero() {
			lines = append(lines, heads[k])
			continue
		}
		message := mark.Message
		if mark.Verdict == check.Unreadable {
			message = say.T("Line {1} cannot be read. {2}", "第 {1} 行无法识别。{2}", say.N(mark.Line), message)
		}
		body := p.Prose(message, draw.Text, p.Width-column)
		if mark.Verdict == check.Wrong {
			// It is never wrapped or respelled, so that it can be pasted.
			body = append(body, draw.Line{{Text: say.Safe(command(model, mark.Cell))}})
		}
		if heads[k].Width()+3 > column {
			lines, heads[k] = append(lines, heads[k]), nil
		}
		for _, line := range body {
			lines, heads[k] = append(lines, append(heads[k].Padded(column), line...)), nil
		}
	}
	lines = slices.Concat(lines, []draw.Line{nil}, p.Prose(tally(r), draw.Text, p.Width))
	if r.Problem.Questions != nil {
		lines = append(lines, draw.Line{p.Say(say.T("Score: {1} of {2}.",
			"得分 {1}，满分 {2}。", say.S(points(r.Score)), say.S(points(r.OutOf))), draw.Text)})
	}
	return joined(lines)
}

func joined(lines []draw.Line) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}

// verdicts lists the verdicts in the order of a tally.
var verdicts = []struct {
	check.Verdict
	zh string
}{{check.Correct, "正确"}, {check.Carried, "沿用前错"}, {check.Wrong, "错误"}, {check.Unanswered, "未作答"}, {check.Unreadable, "无法识别"}}

var comma = say.Text{EN: ", ", ZH: "，"}

func tally(r *Result) say.Text {
	var counts []say.Text
	for _, v := range verdicts {
		if n := r.Count(v.Verdict); n > 0 {
			counts = append(counts, say.T("{1} "+string(v.Verdict), v.zh+" {1} 个", say.N(n)))
		}
	}
	text := say.T("{1}.", "{1}。", say.Join(comma, counts...))
	isWrong := func(mark check.Mark) bool { return mark.Verdict == check.Wrong && !mark.Superseded }
	if first := slices.IndexFunc(r.Marks, isWrong); first >= 0 {
		text = say.Sentences(text, say.T("It first goes wrong at {1}, on line {2}.",
			"最早出错的是第 {2} 行的 {1}。", say.S(r.Marks[first].Shown), say.N(r.Marks[first].Line)))
	}
	return text
}

func points(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }

// remark says in brief what is special about a sheet.
func (r *Result) remark() say.Text {
	switch {
	case r.Err != nil && r.Problem != nil:
		return say.T("no answers", "没有答案")
	case r.Err != nil:
		return say.T("not marked", "未批改")
	case r.repeats():
		return say.T("an answer is given twice", "有重复作答")
	}
	return say.Text{}
}

func (p Printer) summary(c *Class) string {
	rows := [][]say.Text{{say.T("Sheet", "答卷"), say.T("Student", "学生"), say.T("Score", "得分"), say.T("Mistakes", "错因")}}
	var scores []float64
	for _, r := range c.Results {
		var notes []say.Text
		for _, cause := range r.causes() {
			notes = append(notes, p.causeName(cause))
		}
		unexplained := 0
		for _, mark := range r.Marks {
			if mark.Verdict == check.Wrong && mark.Causes == nil {
				unexplained++
			}
		}
		if unexplained > 0 {
			notes = append(notes, say.T("{1} unexplained", "原因不明 {1} 个", say.N(unexplained)))
		}
		for _, v := range verdicts[3:] {
			if n := r.Count(v.Verdict); n > 0 {
				notes = append(notes, say.T("{1} "+string(v.Verdict), v.zh+" {1} 个", say.N(n)))
			}
		}
		score := ""
		if r.OutOf > 0 {
			score, scores = points(r.Score)+"/"+points(r.OutOf), append(scores, 100*r.Score/r.OutOf)
		}
		rows = append(rows, []say.Text{
			say.S(r.Sheet), say.S(strings.TrimSpace(r.ID + " " + r.Name)), say.S(score), say.Join(comma, append(notes, r.remark())...),
		})
	}
	lines := append(p.table(rows), nil)
	if len(scores) > 0 {
		lines = append(lines, p.Prose(overall(scores), draw.Text, p.Width)...)
	}
	if len(c.Absent) > 0 {
		lines = append(lines, p.Prose(say.T("No sheet from {1}.", "未交：{1}。", say.Enumerate(c.Absent)), draw.Text, p.Width)...)
	}
	if common := p.commonest(c); len(common) > 1 {
		lines = slices.Concat(lines, []draw.Line{nil}, p.table(common))
	}
	return joined(lines)
}

func (p Printer) causeName(cause ws.Cause) say.Text {
	return say.Text{EN: string(cause), ZH: check.CauseTitle(cause).ZH}
}

func overall(percents []float64) say.Text {
	slices.Sort(percents)
	n, total := len(percents), 0.0
	for _, percent := range percents {
		total += percent
	}
	whole := func(x float64) say.Text { return say.N(int(math.Round(x))) }
	return say.T("{1}: mean {2}%, median {3}%.", "共 {1}：平均得分率 {2}%，中位数 {3}%。",
		say.Count(n, "sheet", "sheets", "份答卷"), whole(total/float64(n)), whole((percents[(n-1)/2]+percents[n/2])/2))
}

// commonest tabulates the causes by how many sheets have them, with the cell where each is commonest.
func (p Printer) commonest(c *Class) [][]say.Text {
	sheets, cells := map[ws.Cause]int{}, map[ws.Cause]map[string]int{}
	for _, r := range c.Results {
		for _, cause := range r.causes() {
			sheets[cause]++
			if cells[cause] == nil {
				cells[cause] = map[string]int{}
			}
		}
		for _, mark := range r.Marks {
			if len(mark.Causes) > 0 {
				cells[mark.Causes[0]][mark.Shown]++
			}
		}
	}
	rows := [][]say.Text{{say.T("Sheets", "份数"), say.T("Commonest causes", "最常见的错因"), say.T("Most often at", "最常出现在"), {}}}
	for _, cause := range byCount(sheets) {
		rows = append(rows, []say.Text{
			say.N(sheets[cause]), p.causeName(cause), say.S(byCount(cells[cause])[0]), {EN: check.CauseTitle(cause).EN, ZH: string(cause)},
		})
	}
	return rows
}

func byCount[K ~string](counts map[K]int) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// table aligns rows under their headings, leaving out a column that has nothing in it.
func (p Printer) table(rows [][]say.Text) []draw.Line {
	const widestColumn = 60
	lines := make([]draw.Line, len(rows))
	for col := range rows[0] {
		cells, width, used := make([]draw.Line, len(rows)), 0, false
		for k, row := range rows {
			cells[k] = (draw.Line{p.Say(row[col], draw.Text)})
			if col < len(row)-1 {
				cells[k] = p.Shortened(cells[k], widestColumn)
			}
			width, used = max(width, cells[k].Width()), used || (k > 0 && cells[k].Width() > 0)
		}
		for k := 0; k < len(rows) && used; k++ {
			lines[k] = append(lines[k], cells[k].Padded(width+3)...)
		}
	}
	return lines
}
