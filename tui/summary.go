package tui

import (
	tea "charm.land/bubbletea/v2"

	"crfx/internal/draw"
	"crfx/internal/lesson"
	"crfx/internal/say"
)

// summary closes a quiz.
type summary struct {
	record []attempt
	row    int
}

func (u *summary) press(m *Model, key tea.KeyPressMsg) tea.Cmd {
	switch name := key.String(); name {
	case "up", "down":
		u.row, _ = moved(name, u.row, len(u.record), 1)
	case "q":
		return m.quit()
	case "enter", "esc", "space", "right", "pgdown":
		m.close(u)
	}
	return nil
}

func (u *summary) dress(m *Model, f *frame) {
	s := m.style
	solved, unaided := tally(u.record)
	f.header[1] = draw.Line{s.Say(say.T(" Quiz summary ", " 测验小结 "), draw.Focus)}
	f.hints = []hint{{"Enter", say.T("back to the lesson", "回到本课")}, {"↑↓", say.T("scroll", "滚动")}, hintQuit}
	f.body = func(width, height int) []draw.Line {
		lines := append(m.message(say.T("{1} of {2} right, {3} of them at the first try with no hint.",
			"共 {2} 题，答对 {1} 题，其中 {3} 题没看提示就一次答对。",
			say.N(solved), say.N(len(u.record)), say.N(unaided)), draw.Strong), nil)
		table := lesson.Table{Rows: len(u.record), Row: u.row, At: func(row int) []lesson.Entry { return u.record[row].entries() }}
		return append(lines, m.pen().Figure(table, width, height-len(lines))...)
	}
}

func (a attempt) entries() []lesson.Entry {
	mark, how := lesson.Entry{Text: say.S("✓"), Tone: lesson.Lit}, say.T("first try", "一次答对")
	switch {
	case !a.solved:
		mark, how = lesson.Label("✗"), say.T("answer shown", "看了答案")
	case a.slips > 0:
		how = say.T("try {1}", "第 {1} 次答对", say.N(a.slips+1))
	case a.hints > 0:
		how = say.T("with a hint", "看了提示")
	}
	return []lesson.Entry{mark, lesson.Label(a.name), {Text: how}, lesson.Remark(say.Join(say.Text{}, a.slip, say.S(" ")))}
}

// tally counts the questions answered rightly, and those among them that took no hint and no second try.
func tally(record []attempt) (solved, unaided int) {
	for _, a := range record {
		if a.solved {
			solved++
		}
		if a.solved && a.hints+a.slips == 0 {
			unaided++
		}
	}
	return solved, unaided
}
