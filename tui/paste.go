package tui

import (
	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"crfx/internal/say"
)

// noClipboardMsg reports that this computer's clipboard cannot be read, as over SSH.
type noClipboardMsg struct{}

func readClipboard() tea.Msg {
	text, err := clipboard.ReadAll()
	if err != nil {
		return noClipboardMsg{}
	}
	return tea.PasteMsg{Content: text}
}

// askTerminalForClipboard says what to do in case the terminal does not answer, as many do not.
func (m *Model) askTerminalForClipboard() tea.Cmd {
	m.tell(say.T("Ctrl+V cannot reach the clipboard here. Use the terminal's own paste: Ctrl+Shift+V, Shift+Insert or ⌘V.",
		"在这里 Ctrl+V 读不到剪贴板。请用终端自己的粘贴键：Ctrl+Shift+V、Shift+Insert 或 ⌘V。"))
	return tea.ReadClipboard
}

func isTypist(p panel) bool {
	_, ok := p.(typist)
	return ok
}

func (m *Model) paste(text string) {
	if typing, ok := m.top().(typist); ok && text != "" {
		m.status = say.Text{}
		typing.field().update(tea.PasteMsg{Content: text})
	}
}
