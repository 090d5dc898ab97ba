package cli

import (
	"strings"

	"golang.org/x/sys/windows"

	"crfx/internal/say"
)

// systemLanguage asks Windows, which sets no locale variables.
func systemLanguage() say.Lang {
	preferred, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	if len(preferred) > 0 && strings.HasPrefix(preferred[0], "zh") {
		return say.Chinese
	}
	return say.English
}
