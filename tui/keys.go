package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"crfx/internal/say"
)

// action is something that a key does in a lesson. The help and the footer are made from these.
type action struct {
	keys  []string
	shown string
	does  say.Text
	run   func(*Model) tea.Cmd
	// anywhere marks an action that also works while "why" is open.
	anywhere bool
}

// simply adapts a method that starts no background work.
func simply(do func(*Model)) func(*Model) tea.Cmd {
	return func(m *Model) tea.Cmd {
		do(m)
		return nil
	}
}

// by adapts a method that goes one way or the other.
func by(direction int, do func(*Model, int) tea.Cmd) func(*Model) tea.Cmd {
	return func(m *Model) tea.Cmd { return do(m, direction) }
}

// actions is the key map. Space opens it as a menu, so that an input method which swallows letters loses nothing.
func actions() []action {
	return []action{
		{keys: []string{"right", "pgdown"}, shown: "→ PgDn", does: say.T("next step", "下一步"), run: by(+1, (*Model).advance)},
		{keys: []string{"left", "pgup"}, shown: "← PgUp", does: say.T("previous step", "上一步"), run: by(-1, (*Model).advance)},
		{keys: []string{"down"}, shown: "↓", does: say.T("next cell of this step", "本步的下一个单元格"), run: by(+1, (*Model).pick)},
		{keys: []string{"up"}, shown: "↑", does: say.T("previous cell", "上一个单元格"), run: by(-1, (*Model).pick)},
		{keys: []string{"v"}, shown: "v", does: say.T("select any cell on screen", "选择屏幕上任意单元格"), run: simply((*Model).roam)},
		{keys: []string{"enter"}, shown: "Enter", does: say.T("why is this number so?", "这个数是怎么来的？"), run: simply((*Model).askWhy)},
		{keys: []string{"esc"}, shown: "Esc", does: say.T("back", "返回"), run: (*Model).back},
		{keys: []string{"tab"}, shown: "Tab 1…9", does: say.T("next lesson, or by number", "下一课，或按编号跳转"), run: by(+1, (*Model).turn)},
		{keys: []string{"shift+tab"}, shown: "Shift+Tab", does: say.T("previous lesson", "上一课"), run: by(-1, (*Model).turn)},
		{keys: []string{"home"}, shown: "Home", does: say.T("first step", "第一步"), run: simply(func(m *Model) { m.goToStep(0) })},
		{keys: []string{"end"}, shown: "End", does: say.T("last step", "最后一步"), run: simply(func(m *Model) { m.goToStep(m.lesson().Len() - 1) })},
		{keys: []string{"g", "/"}, shown: "g", does: say.T("go to a cell or position", "跳到某个单元格或位置"), run: simply((*Model).askGoTo), anywhere: true},
		{keys: []string{"a"}, shown: "a", does: say.T("autoplay", "自动播放"), run: (*Model).autoplay},
		{keys: []string{"z"}, shown: "z", does: say.T("quiz me on this lesson", "就这一课测验我"), run: simply((*Model).startQuiz)},
		{keys: []string{"c"}, shown: "c", does: say.T("check my own value", "核对我算的值"), run: simply((*Model).askOwnValue), anywhere: true},
		{keys: []string{"e"}, shown: "e", does: say.T("what if: edit an input", "试一试：修改输入"), run: simply((*Model).edit), anywhere: true},
		{keys: []string{"+", "="}, shown: "+", does: say.T("nudge that input up", "把该输入调大"), run: by(+1, (*Model).nudgeKnob), anywhere: true},
		{keys: []string{"-"}, shown: "-", does: say.T("nudge it down", "把该输入调小"), run: by(-1, (*Model).nudgeKnob), anywhere: true},
		{keys: []string{"x"}, shown: "x", does: say.T("retype the sentence", "重新输入句子"), run: simply(func(m *Model) { m.editMeant(theSentence) })},
		{keys: []string{"y"}, shown: "y", does: say.T("choose another path", "另选一条路径"), run: simply(func(m *Model) { m.editMeant(thePath) })},
		{keys: []string{"b"}, shown: "b", does: say.T("forbid illegal BIO steps", "禁止不合法的 BIO 转移"), run: func(m *Model) tea.Cmd { return m.switchMeant(theConstraint) }},
		{keys: []string{"u"}, shown: "u", does: say.T("undo", "撤销"), run: (*Model).undo, anywhere: true},
		{keys: []string{"r"}, shown: "r", does: say.T("reset all edits", "还原全部修改"), run: (*Model).reset, anywhere: true},
		{keys: []string{"s", "ctrl+s"}, shown: "s", does: say.T("save the model as a file", "把模型存为文件"), run: simply(func(m *Model) { m.askSave(nil) }), anywhere: true},
		{keys: []string{"w"}, shown: "w", does: say.T("write this step to a file", "把这一步导出为文件"), run: simply((*Model).askExport)},
		{keys: []string{"l"}, shown: "l", does: say.T("plain or log values", "原值 / 对数值"), run: simply((*Model).switchScale)},
		{keys: []string{"]"}, shown: "]", does: say.T("more digits", "多显示一位数字"), run: by(+1, (*Model).changeDigits), anywhere: true},
		{keys: []string{"["}, shown: "[", does: say.T("fewer digits", "少显示一位数字"), run: by(-1, (*Model).changeDigits), anywhere: true},
		{keys: []string{"t", "0"}, shown: "t 0", does: say.S("中文 / English"), run: simply((*Model).switchLanguage), anywhere: true},
		{keys: []string{"?", "？", "space", "f1"}, shown: "? Space", does: say.T("this menu", "本菜单"), run: simply(func(m *Model) { m.open(&menu{}) }), anywhere: true},
		{keys: []string{"q"}, shown: "q", does: say.T("quit", "退出"), run: (*Model).quit, anywhere: true},
	}
}

func actionFor(key string) (action, bool) {
	all := actions()
	k := slices.IndexFunc(all, func(a action) bool { return slices.Contains(a.keys, key) })
	return all[max(k, 0)], k >= 0
}

// press gives a key to the panel on top, or else to the lesson.
func (m *Model) press(key tea.KeyPressMsg) tea.Cmd {
	name, wasPlaying := key.String(), m.playing != 0
	m.status, m.playing = say.Text{}, 0
	switch top := m.top(); {
	case name == "ctrl+c":
		if _, asked := top.(*question); asked {
			return tea.Quit
		}
		return m.quit()
	case name == "ctrl+z":
		return tea.Suspend
	case name == "ctrl+v" && isTypist(top):
		return readClipboard
	case top != nil:
		return top.press(m, key)
	case wasPlaying && (name == "a" || name == "esc"):
		return nil
	case len(name) == 1 && name >= "1" && name <= "9":
		m.goToLesson(int(name[0] - '1'))
	case roamDirections[name] != [2]int{}:
		m.moveSelection(roamDirections[name])
	}
	if a, ok := actionFor(name); ok {
		return a.run(m)
	}
	return nil
}

// hint is a key and what it does, for the footer.
type hint struct {
	key  string
	does say.Text
}

var (
	hintBack = hint{"Esc", say.T("back", "返回")}
	hintMenu = hint{"?", say.T("help", "帮助")}
	hintQuit = hint{"q", say.T("quit", "退出")}

	lessonHints = []hint{
		{"←→", say.T("step", "步进")}, {"↑↓", say.T("cell", "单元格")}, {"Enter", say.T("why", "为什么")}, {"Tab", say.T("lesson", "换课")},
		{"e", say.T("edit", "修改")}, hintMenu, hintQuit, {"z", say.T("quiz", "测验")}, {"g", say.T("go to", "跳转")},
		{"l", say.T("logs", "对数")}, {"a", say.T("autoplay", "自动播放")}, {"t", say.T("中文", "English")},
	}
)
